import type { Signature } from '../actions/signature';
import type { Conventions } from '../text/conventions';
import type { Span } from '../text/span';

/**
 * Reads a sentence. An engine runs nothing and applies no threshold, and nothing that it answers is trusted:
 * the dispatcher checks every reading against the input and the offer.
 *
 * @experimental
 */
export interface Engine {
  /** `jev`, `local`, `lexical`, `llm`, or a name of your own. */
  readonly name: string;
  /** Set where the probabilities are a model's own claim. Such an engine's calls are held for confirmation. */
  readonly uncalibrated?: boolean;
  /** Indexes an offer at start-up. An engine that has this is then also given a few of the actions' examples to read. */
  prepare?(actions: readonly Signature[]): Promise<void>;
  read(request: ReadRequest): Promise<Reading>;
  close?(): Promise<void>;
}

export interface ReadRequest {
  readonly input: string;
  /** Never empty. */
  readonly actions: readonly Signature[];
  readonly conventions: Conventions;
  /** Who is asking, for an engine that makes its callers take turns. */
  readonly queueKey?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Reading {
  /** The model that answered, with its version where it has one. */
  readonly model: string;
  /** The chosen action, or null where the model chose "none of these". */
  readonly action: string | null;
  /** Offered actions, best first. The first five are enough, but the chosen one must be among them. */
  readonly ranking: readonly RankedAction[];
  readonly gates: Gates;
  /** The chosen action's arguments, by key. One that is left out counts as not stated. */
  readonly arguments: Readonly<Record<string, ArgumentReading>>;
  /** The words that change what is asked, and that the call as read does not honour. */
  readonly unhonoured?: readonly Span[];
}

export interface RankedAction {
  readonly action: string;
  readonly probability: number;
}

/** The probability of "yes, go on" for each yes/no question that the engine asked about the whole input. */
export interface Gates {
  /** Some offered action does what is asked. */
  readonly fits?: number;
  /** It asks for the action now: it does not forbid it, ask about it, report it or make it conditional. */
  readonly request?: number;
  /** It asks for one call, not for two actions or for several targets. */
  readonly single?: number;
  /** Nothing else in the input narrows, widens, reverses or takes back the call as read. */
  readonly exact?: number;
  /** The call as read is what was meant, with no value left doubtful and nothing important left out. */
  readonly complete?: number;
}

export type ArgumentReading =
  | { readonly kind: 'absent'; readonly probability: number }
  /** For `string`, `number`, `integer` and `date`. Code, never the engine, turns the span into a value. */
  | { readonly kind: 'span'; readonly span: Span; readonly probability: number }
  /** For those with `many`: each item, from its own words. A list of one may also be a `span`. */
  | { readonly kind: 'spans'; readonly items: readonly Item[] }
  | { readonly kind: 'constant'; readonly name: string; readonly probability: number; readonly span?: Span }
  | { readonly kind: 'flag'; readonly value: boolean; readonly probability: number; readonly span?: Span }
  /** For `enum-set` and `enum-list`: every constant, with the probability that it belongs. */
  | { readonly kind: 'members'; readonly members: readonly Member[] };

export interface Item {
  readonly span: Span;
  readonly probability: number;
}

export interface Member {
  readonly name: string;
  readonly probability: number;
  /** Where it is named. An `enum-list` follows this order when every included member has a place. */
  readonly span?: Span;
}
