import type { Signature } from '../../actions/signature';
import type { Unchecked } from '../../actions/values';
import type { Gates, RankedAction, Reading } from '../../engines/engine';
import { type Span, spanOf } from '../../text/span';
import { located, type Source } from './arguments';
import { guardArguments } from './guards';
import * as refusals from '../refusals';
import type { Judgement, Refusal } from '../results';

/** A reading that has been checked against the input and the offer. */
export interface CheckedReading {
  readonly model: string;
  /** Absent where the model chose no offered action. */
  readonly signature?: Signature;
  readonly draft: Unchecked;
  readonly confidence: number;
  readonly ranking: readonly RankedAction[];
  readonly judgements: readonly Judgement[];
  /** There is nothing to run, whatever the thresholds are. */
  readonly veto?: Refusal;
  /** The guards' reasons for not running the call unasked. */
  readonly doubts: readonly string[];
  /** The words that the call does not honour, in order. With any, it never runs unasked. */
  readonly unhonoured: readonly Span[];
}

const RANKING_LENGTH = 5;
/** A guard that doubts has no estimate to give: the call is as likely wrong as right. */
const DOUBTED = 0.5;

const VETOES: Record<keyof Gates, Refusal | undefined> = {
  fits: refusals.NO_MATCH,
  request: refusals.NOT_A_REQUEST,
  single: refusals.MULTIPLE_REQUESTS,
  exact: undefined,
  complete: undefined,
};

/** Confidence is the weakest judgement: a product would punish an action for having many arguments. */
export function checkReading(
  reading: Reading,
  offered: (name: string) => Signature | undefined,
  source: Source,
): CheckedReading {
  const { model, action } = reading;
  const ranked = reading.ranking
    .filter((entry) => offered(entry.action))
    .sort((a, b) => b.probability - a.probability);
  const ranking = ranked
    .slice(0, RANKING_LENGTH)
    .map((entry) => ({ action: entry.action, probability: tidy(entry.probability) }));
  const byEngine = (reading.unhonoured ?? []).flatMap((span) => located(span, source.input) ?? []);
  const signature = action === null ? undefined : offered(action);
  if (!signature) {
    const veto = action === null ? refusals.NO_MATCH : refusals.NOT_ALLOWLISTED;
    const draft = { values: {}, problems: [] };
    return {
      model,
      draft,
      confidence: 0,
      ranking,
      judgements: [],
      veto,
      doubts: [],
      unhonoured: inOrder(byEngine, source),
    };
  }

  const chosen = ranked.findLast((entry) => entry.action === action)?.probability ?? 0;
  const {
    judgements: onArguments,
    isTakenBack,
    doubts,
    unhonoured,
    ...draft
  } = guardArguments(signature, reading.arguments, source);
  const exact = doubts.length > 0 ? Math.min(reading.gates.exact ?? 1, DOUBTED) : reading.gates.exact;
  const gates = (Object.keys(VETOES) as (keyof Gates)[]).flatMap((name) => {
    const probability = name === 'exact' ? exact : reading.gates[name];
    return probability === undefined ? [] : [{ kind: 'gate', name, probability } as const];
  });
  const judgements = [
    { kind: 'action', name: signature.name, probability: chosen } as const,
    ...gates,
    ...onArguments,
  ].map((judgement) => ({ ...judgement, probability: tidy(judgement.probability) }));
  const confidence = judgements.reduce((weakest, { probability }) => Math.min(weakest, probability), 1);
  const [veto = isTakenBack ? refusals.TAKEN_BACK : undefined] = gates
    .filter(({ probability }) => probability < 0.5)
    .sort((a, b) => a.probability - b.probability)
    .flatMap(({ name }) => VETOES[name] ?? []);
  return {
    model,
    signature,
    draft,
    confidence,
    ranking,
    judgements,
    veto,
    doubts,
    unhonoured: inOrder([...unhonoured, ...byEngine], source),
  };
}

/** From left to right, with those that overlap as one. */
function inOrder(spans: readonly Span[], { input }: Source): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const previous = start < (merged.at(-1)?.end ?? 0) ? merged.pop() : undefined;
    merged.push(spanOf(input, previous?.start ?? start, Math.max(end, previous?.end ?? 0)));
  }
  return merged;
}

/** Equality passes a threshold, and `1 - 0.07` falls just short of `0.93`. */
function tidy(probability: number): number {
  return Math.round(probability * 1e6) / 1e6;
}
