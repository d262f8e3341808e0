/**
 * A conversation has at most one request on the table: a call, or the steps of a plan.
 *
 *     message → turn.ts ─ requests.ts ──→ drafts → questions.ts → move → conversations.ts
 *                       ├ follow-ups.ts ─┤
 *                       └ choices.ts ────┘
 *
 * Up to the `Move`, all is a pure function of the state, the message and what a `Reader` says.
 * Only `conversations.ts` and its store have effects.
 */
import type { JsonArguments, Parameter, Problem, Signature } from '../actions/signature';
import type { ValueContext } from '../config/settings';
import type { Packed } from '../stores/packed';
import type { Assessment, Heard } from '../dispatch/pipeline';
import type { Certainty } from '../dispatch/policy';
import type { NeedsInput } from '../dispatch/replies';
import type { FirstReading } from '../teaching/corrections';

export type Values = Readonly<Record<string, unknown>>;

/** A call in the making. Its values are by key, as a call by name takes them. */
export interface Draft {
  /** The words that asked for it. */
  readonly words: string;
  /** Absent until the person has said which is meant. */
  readonly action?: string;
  readonly values: Values;
  /** The arguments whose words gave no value. */
  readonly problems: readonly Problem[];
  /** Words that it does not honour, and that the person has not been told of yet. */
  readonly unhonoured: readonly string[];
  /** Absent where the call must be shown before it runs. */
  readonly certainty?: Certainty;
  /** The reading fell short, and the person has done nothing yet that bears it out. */
  readonly isDoubtful?: boolean;
  /** The actions to offer beside this one, or in its place. */
  readonly rivals?: readonly string[];
}

/** What picking a choice does to the draft that was asked about. */
export type Pick = { readonly name: string; readonly alias?: string } & (
  { readonly action: string } | { readonly key: string; readonly value: unknown }
);

export interface Table {
  readonly drafts: readonly Draft[];
  readonly expects: NeedsInput['expects'];
  /** The draft and the argument that were asked about. */
  readonly step: number;
  readonly key?: string;
  readonly picks: readonly Pick[];
  /** A digest of the call that a yes accepts, as it was shown. */
  readonly meaning?: string;
  /** Other people decide it, so it stays held when the conversation turns to something else. */
  readonly awaitsOthers?: boolean;
  /** The messages that went into it, for an approver and the audit. */
  readonly said?: readonly string[];
  /** How its one sentence was read, before the person had a say. */
  readonly first?: FirstReading | undefined;
  /** The question, to put again. */
  readonly question: Packed;
}

/** A call that ran, which "it" and "the same" may mean. */
export interface Earlier {
  readonly action: string;
  readonly values: Values;
  /** The short, plain fields of what it returned. */
  readonly result: JsonArguments;
  /** It was asked for together with the call before it, to the same action, so "them" means both. */
  readonly joinsPrevious?: boolean;
}

export interface OnTheTable extends Table {
  /** The `pendingId` where the request is held, and else the `questionId`. */
  readonly id: string;
  readonly isHeld: boolean;
  /** When a call that waits for others expires. Until then it can be corrected, however long the silence. */
  readonly heldUntil?: number;
}

export interface State {
  readonly table?: OnTheTable;
  /** The latest first. */
  readonly earlier: readonly Earlier[];
}

/** The dispatcher, for one caller, as far as it runs and stores nothing. */
export interface Reader {
  readonly actions: readonly Signature[];
  readonly context: ValueContext;
  readonly canHold: boolean;
  /** The caller wants this request shown before it runs. */
  readonly wantsHold: boolean;
  /** The caller wants every call held, and none can be, so each is put as a question instead. */
  readonly mustAsk: boolean;
  minimumFor(action: string): number;
  /** A sentence, as `dispatch` would assess it. */
  assess(text: string): Promise<Assessment>;
  /** Reads for one action, or else for all that are offered. */
  read(text: string, only?: Signature): Promise<Heard>;
  /** A draft, as a call by name would be assessed. `isShown` meets the caller's own `hold`. */
  check(draft: Draft, isShown?: boolean): Promise<Assessment>;
}

export type Move = (
  | { readonly kind: 'ask'; readonly table: Table }
  /** Runs, holds or refuses a call or a plan. The table is kept if it is held. */
  | { readonly kind: 'settle'; readonly assessment: Assessment; readonly table?: Table }
  /** These three concern what is on the table already. */
  | { readonly kind: 'ask-again' | 'confirm' | 'cancel' }
) & {
  /** It changes the request on the table, so it makes no sense if that has run meanwhile. */
  readonly amends?: boolean;
  /** The person has said that the request on the table is not wanted. */
  readonly drops?: boolean;
};

export const ASK_AGAIN: Move = { kind: 'ask-again' };

/** The draft that the last question was about. */
export function draftAsked({ drafts, step }: Table): Draft {
  return drafts[step] as Draft;
}

export function parameterAsked(table: Table, reader: Reader): Parameter | undefined {
  return signatureOf(draftAsked(table), reader)?.parameters.find(({ key }) => key === table.key);
}

export function signatureOf({ action }: { readonly action?: string }, reader: Reader): Signature | undefined {
  return reader.actions.find(({ name }) => name === action);
}

export function has(values: Values, key: string): boolean {
  return Object.hasOwn(values, key) && values[key] !== undefined;
}

export function without(values: Values, keys: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([key]) => !keys.includes(key)));
}

export function isSame(a: unknown, b: unknown): boolean {
  return (
    a !== undefined && b !== undefined && JSON.stringify(a).toLowerCase() === JSON.stringify(b).toLowerCase()
  );
}

/** A text, or the first of a list of them. */
export function textOf(value: unknown): string {
  const [first] = [value].flat();
  return typeof first === 'string' ? first : '';
}

/** The keys that both have, with different values. */
export function differences(some: Values, others: Values): string[] {
  return Object.keys(some).filter(
    (key) => has(some, key) && has(others, key) && !isSame(some[key], others[key]),
  );
}
