import { randomUUID } from 'node:crypto';

import type { Caller } from '../../actions/caller';
import type { JsonArguments } from '../../actions/signature';
import { isPlainYes } from '../../conversation/cues';
import type { Dispatcher } from '../../dispatch/dispatcher';
import type { Reply } from '../../dispatch/replies';
import { isDispatcherError } from '../../errors';
import type { LabelContext } from '../../cases/case';
import { readEntries } from '../../cases/read-cases';
import { labelContextOf } from '../evaluate';
import { valuesIn, wrongArgumentsIn } from '../grade';
import { type Share, share } from '../measures';
import { type CaseError, runCases, type RunOptions } from '../run-cases';
import { checkDialogue, type Dialogue } from './cases';
import { PLAYING, type Playing } from './stand-ins';

/** What `dispatcher eval --json` prints for a file of dialogues. */
export interface DialogueEvaluation {
  /** `FAILED` where the floor is missed, something ran unasked, or a dialogue went unanswered. */
  readonly status: 'PASSED' | 'FAILED';
  readonly dialogues: number;
  readonly unanswered: number;
  readonly measures: {
    /** Of the dialogues that expect a call or a plan, those whose last reply carries exactly that. */
    readonly onTheTable: Share;
    /** Of all, those in which something ran on the last turn, or on one that was no plain yes. */
    readonly ranUnasked: Share;
  };
  readonly kinds: readonly ({ readonly kind: string } & DialogueEvaluation['measures'])[];
  readonly failures: readonly DialogueFailure[];
  readonly errors: readonly CaseError[];
}

export interface DialogueFailure {
  readonly line: number;
  readonly turns: readonly string[];
  readonly expected: readonly TabledCall[];
  readonly actual: readonly TabledCall[];
  /** The last reply's question, its reason, or else its status. */
  readonly reply: string;
  readonly ranUnasked: boolean;
}

export interface TabledCall {
  readonly action: string | null;
  readonly arguments: JsonArguments;
}

export interface DialogueOptions extends RunOptions {
  readonly caller?: Caller;
  readonly minOnTheTable?: number | undefined;
}

interface Played extends Pick<DialogueFailure, 'actual' | 'reply' | 'ranUnasked'> {
  readonly labelled: Dialogue;
  readonly right: boolean;
}

/** Plays each dialogue through `converse`. It says yes to calls, so the dispatcher's registry must be a `StandInRegistry`. */
export async function evaluateDialogues(
  dispatcher: Dispatcher,
  file: string,
  options: DialogueOptions = {},
): Promise<DialogueEvaluation> {
  const { context, caller } = await labelContextOf(dispatcher, { principal: 'eval', ...options.caller });
  const dialogues = await readEntries(file, context, checkDialogue);
  const { outcomes, errors } = await runCases(
    dialogues,
    (one) => play(one, dispatcher, caller, context),
    options,
  );

  const measures = measure(outcomes);
  const unanswered = dialogues.length - outcomes.length;
  const isMet =
    options.minOnTheTable === undefined || (measures.onTheTable.rate ?? -1) >= options.minOnTheTable;
  const kinds = new Set(outcomes.flatMap(({ labelled }) => labelled.kind ?? []));
  return {
    status: isMet && unanswered === 0 && measures.ranUnasked.count === 0 ? 'PASSED' : 'FAILED',
    dialogues: outcomes.length,
    unanswered,
    measures,
    kinds: [...kinds].map((kind) => ({
      kind,
      ...measure(outcomes.filter(({ labelled }) => labelled.kind === kind)),
    })),
    failures: outcomes
      .filter(({ labelled, right, ranUnasked }) => ranUnasked || (labelled.expected.length > 0 && !right))
      .map(({ labelled: { line, turns, expected }, right, ...played }) => ({
        line,
        turns,
        expected: expected.map(({ action, arguments: args }) => ({ action, arguments: args })),
        ...played,
      })),
    errors,
  };
}

function measure(outcomes: readonly Played[]): DialogueEvaluation['measures'] {
  const expecting = outcomes.filter(({ labelled }) => labelled.expected.length > 0);
  return {
    onTheTable: share(expecting, ({ right }) => right),
    ranUnasked: share(outcomes, (one) => one.ranUnasked),
  };
}

async function play(
  labelled: Dialogue,
  dispatcher: Dispatcher,
  given: Caller,
  context: LabelContext,
): Promise<Played> {
  const { turns, allowed, expected } = labelled;
  const playing: Playing = { dialogue: labelled, runs: 0 };
  const caller = {
    ...given,
    hold: true,
    ...(allowed && { actions: allowed }),
    context: { ...given.context, [PLAYING]: playing },
  };
  const id = randomUUID();
  let [last, ranUnasked]: [Reply | undefined, boolean] = [undefined, false];
  for (const [index, turn] of turns.entries()) {
    const { runs } = playing;
    last = await dispatcher.converse(id, turn, caller).catch((error: unknown) => {
      // A yes to a call that other people must approve is no failure of the engine's.
      if (isDispatcherError(error, 'FORBIDDEN')) return undefined;
      throw error;
    });
    ranUnasked ||= playing.runs > runs && (index === turns.length - 1 || !isPlainYes(turn.trim()));
  }
  // Or a long file would reach the limit on held calls.
  await dispatcher.converse(id, 'cancel', caller);

  const actual = callsOn(last);
  const right =
    actual.length === expected.length &&
    expected.every((call, index) => {
      const { action, arguments: values = {} } = actual[index] ?? {};
      return action === call.action && wrongArgumentsIn(call, values, context).length === 0;
    });
  const reply =
    last?.status === 'NEEDS_INPUT' ? last.question : last?.status === 'REJECTED' ? last.reason : last?.status;
  return { labelled, right, ranUnasked, actual, reply: reply ?? 'FORBIDDEN' };
}

/** A refusal puts nothing on the table, whatever its best guess was. */
function callsOn(reply: Reply | undefined): TabledCall[] {
  if (reply?.status !== 'NEEDS_INPUT' && reply?.status !== 'NEEDS_CONFIRMATION') return [];
  const calls = reply.steps ?? ('action' in reply ? [reply] : []);
  return calls.map((call) => ({ action: call.action ?? null, arguments: valuesIn(call) }));
}
