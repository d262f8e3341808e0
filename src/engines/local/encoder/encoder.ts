import type { Tensors } from './session';
import type { Splitter } from './word-pieces';

/** A word piece, at UTF-16 offsets in the text as it was given. */
export interface EncodedToken {
  readonly start: number;
  readonly end: number;
  /** The encoder's last hidden state, not normalised. */
  readonly vector: Float32Array;
  /** The vocabulary cannot spell this piece, so its vector says little. */
  readonly unknown: boolean;
}

export interface EncodedText {
  /** Mean-pooled and of unit length, so a dot product is a cosine. */
  readonly sentence: Float32Array;
  readonly tokens: readonly EncodedToken[];
  /** The text has more pieces than one pass takes, and its end was not read. */
  readonly truncated: boolean;
}

/** A fine-tuned copy of an encoder, with inputs and outputs of its own. */
export interface TunedEncoder {
  readonly split: Splitter;
  run(tensors: Tensors): Promise<Float32Array>;
}

/** A frozen, pretrained sentence encoder. */
export interface Encoder {
  /** The model's name on the hub, or its folder's name. */
  readonly id: string;
  /** A digest of the model's files, the same wherever they came from. */
  readonly fingerprint: string;
  readonly dimensions: number;
  /** One pass over a user's text, which is never cached. */
  encode(text: string): Promise<EncodedText>;
  /** Sentence vectors, cached in memory and on disk. They are shared: do not change them. */
  encodeDescriptions(texts: readonly string[]): Promise<Float32Array[]>;
  readonly tuned?: TunedEncoder | undefined;
  close(): Promise<void>;
}
