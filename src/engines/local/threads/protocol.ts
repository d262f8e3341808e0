import type { Signature } from '../../../actions/signature';
import type { Logger } from '../../../logger';
import type { Reading } from '../../engine';
import type { EmbeddedRequest } from '../embedded-engine';
import type { EncoderOptions } from '../encoder/load-encoder';
import type { Model } from '../encoder/obtain-model';

export type EncoderSettings = Omit<EncoderOptions, 'logger' | 'obtain' | 'tunedFor'> & {
  /** An encoder that the checker was not trained from then fails to start. */
  readonly needsChecker?: boolean;
};

export interface SentOffer {
  /** The same for the same signatures. */
  readonly key: string;
  /** Left out in the hope that the thread still knows the key. */
  readonly signatures?: readonly (readonly [id: number, signature: Signature])[];
}

export type SentSentence = Pick<EmbeddedRequest, 'input' | 'conventions' | 'toCheck'>;

export type ThreadMethods = {
  /** Without an encoder the engine is `lexical`. */
  start(encoder: EncoderSettings | undefined): Promise<void>;
  prepare(offer: Required<SentOffer>): Promise<void>;
  /** Undefined where the thread needs the offer's signatures. */
  read(offer: SentOffer, sentence: SentSentence): Promise<Reading | undefined>;
  close(): Promise<void>;
};

export type HostMethods = {
  /** A download needs the main thread's terminal, environment and proxy settings. */
  obtain(model: string): Promise<Model>;
  log(level: keyof Logger, message: string): void;
};
