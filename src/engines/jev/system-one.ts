import type { Span } from '../../text/span';

/** A question as the System One API takes it. A `noul` is a yes/no question. */
export type SystemOneQuestion =
  | { readonly type: 'noul'; readonly instructions: string }
  | {
      readonly type: 'choice';
      readonly instructions: string;
      /** Each option's label, with its description if it has one. */
      readonly criteria: Readonly<Record<string, string | null>>;
    };

export interface SystemOneRequest {
  /** The user's sentence. */
  readonly state: string;
  /** The model sees each question alone, and never its key. */
  readonly questions: Readonly<Record<string, SystemOneQuestion>>;
}

export interface SystemOneReply {
  readonly model: string;
  /** By question key, as they came: `{ noul }` or `{ choice, probabilities }`. Each is checked when it is read. */
  readonly answers: Readonly<Record<string, unknown>>;
  readonly usage: { readonly inputTokens: number; readonly outputTokens: number };
}

/** What the Jev engine needs of a server. */
export interface SystemOneClient {
  /** With `model`, keeps one server's cached answers apart from another's. */
  readonly endpoint: string;
  readonly model: string;
  ask(request: SystemOneRequest, signal?: AbortSignal): Promise<SystemOneReply>;
}

// The Java version's keys and reserved options, so that its recordings and stand-in servers still answer.

export const ACTION_KEY = '__tool__';
export const NO_ACTION = '__other__';
export const NO_VALUE = '__none__';
/** What a word may be to a list of texts. */
export const ITEM_LABELS = { first: 'begins', next: 'continues' } as const;

/** Yes means "go on" for each. */
export const GATE_KEYS = { fits: '__fits__', request: '__request__', single: '__single__' } as const;

function escaped(name: string): string {
  return name.replaceAll('.', '__dot__').replaceAll('?', '__q__');
}

export function argumentKey(action: string, argument: string): string {
  return `${escaped(action)}.${escaped(argument)}`;
}

/** Asks whether an optional argument is stated at all. */
export function statedKey(argumentKey: string): string {
  return `${argumentKey}?`;
}

export function memberKey(argumentKey: string, member: string): string {
  return `${argumentKey}.${member}`;
}

/** Yes means "go on" for these too. Together they make the gate `exact`. */
export const FINAL_KEY = '__final__';

export function exactKey(action: string): string {
  return `__exact__.${escaped(action)}`;
}

export function givenKey(action: string): string {
  return `__given__.${escaped(action)}`;
}

/** Asks for the last word of a text. */
export function endKey(argumentKey: string): string {
  return `__end__.${argumentKey}`;
}

/** Asks, after a no, for the words to name. */
export const UNHONOURED_KEY = '__unhonoured__';

/** Asks about one word or mention, for a list. */
export function itemKey(argumentKey: string, { start, end }: Pick<Span, 'start' | 'end'>): string {
  return `${argumentKey}.${start}.${end}`;
}

export function wordKey({ start, end }: Pick<Span, 'start' | 'end'>): string {
  return `__word__.${start}.${end}`;
}
