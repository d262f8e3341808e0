import type { Signature } from '../actions/signature';
import type { Unchecked } from '../actions/values';
import type { Gates, RankedAction, Reading } from '../engines/engine';
import { checkArguments, type Source } from './check-arguments';
import * as refusals from './refusals';
import type { Judgement, Refusal } from './results';

/** A reading that has been checked against the input and the offer. */
export interface CheckedReading {
  readonly model: string;
  /** Absent where the model chose no offered action. */
  readonly signature?: Signature;
  readonly draft: Unchecked;
  readonly confidence: number;
  readonly ranking: readonly RankedAction[];
  readonly judgements: readonly Judgement[];
  /** The model says that there is nothing to run, whatever the thresholds are. */
  readonly veto?: Refusal;
}

const RANKING_LENGTH = 5;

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
  const signature = action === null ? undefined : offered(action);
  if (!signature) {
    const veto = action === null ? refusals.NO_MATCH : refusals.NOT_ALLOWLISTED;
    return { model, draft: { values: {}, problems: [] }, confidence: 0, ranking, judgements: [], veto };
  }

  const chosen = ranked.findLast((entry) => entry.action === action)?.probability ?? 0;
  const gates = (Object.keys(VETOES) as (keyof Gates)[]).flatMap((name) => {
    const probability = reading.gates[name];
    return probability === undefined ? [] : [{ kind: 'gate', name, probability } as const];
  });
  const { judgements: onArguments, ...draft } = checkArguments(signature, reading.arguments, source);
  const judgements = [
    { kind: 'action', name: signature.name, probability: chosen } as const,
    ...gates,
    ...onArguments,
  ].map((judgement) => ({ ...judgement, probability: tidy(judgement.probability) }));
  const confidence = judgements.reduce((weakest, { probability }) => Math.min(weakest, probability), 1);
  const [veto] = gates
    .filter(({ probability }) => probability < 0.5)
    .sort((a, b) => a.probability - b.probability)
    .flatMap(({ name }) => VETOES[name] ?? []);
  return { model, signature, draft, confidence, ranking, judgements, veto };
}

/** Equality passes a threshold, and `1 - 0.07` falls just short of `0.93`. */
function tidy(probability: number): number {
  return Math.round(probability * 1e6) / 1e6;
}
