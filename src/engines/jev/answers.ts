import { DispatcherError } from '../../errors';
import { isRecord } from '../../extract/core/json';

/** Servers round each probability to two decimals, so a sum may exceed 1 by this much for each. */
const ROUNDING = 0.005;
/** Arithmetic leaves values such as 1.0000000000000002. */
const NOISE = 1e-6;

export interface Choice {
  readonly label: string;
  /** Of the chosen label. The API's `confidence` is another statistic, which shifts with the number of options. */
  readonly probability: number;
  /** False where the server made the label up. */
  readonly wasOffered: boolean;
  /** The other offered labels that have any probability, best first. The way out may be among them. */
  readonly runnersUp: readonly Odds[];
}

export type Odds = Pick<Choice, 'label' | 'probability'>;

/** The probability of yes. */
export function readYesNo(key: string, answer: unknown): number {
  if (!isRecord(answer)) throw unusable(key, 'is missing');
  return probabilityIn(key, answer.noul);
}

export function readChoice(key: string, answer: unknown, criteria: object): Choice {
  if (!isRecord(answer)) throw unusable(key, 'is missing');
  const { choice: label, probabilities, confidence } = answer;
  if (typeof label !== 'string') throw unusable(key, 'names no option');
  const odds = Object.entries(isRecord(probabilities) ? probabilities : {})
    .map(([option, value]) => ({ label: option, probability: probabilityIn(key, value) }))
    .filter((option) => option.probability > 0 || option.label === label);
  const total = odds.reduce((sum, option) => sum + option.probability, 0);
  if (total > 1 + ROUNDING * (odds.length + 2) + NOISE)
    throw unusable(key, 'has probabilities that add up to more than 1');
  const stated = odds.find((option) => option.label === label)?.probability;
  return {
    label,
    // Jev's confidence is never above the probability, so it may stand in, as far as the others leave room.
    probability: stated ?? Math.min(probabilityIn(key, confidence), Math.max(0, 1 - total)),
    wasOffered: Object.hasOwn(criteria, label),
    runnersUp: odds
      .filter((option) => option.label !== label && Object.hasOwn(criteria, option.label))
      .sort(bestFirst),
  };
}

export function bestFirst(a: { readonly probability: number }, b: { readonly probability: number }): number {
  return b.probability - a.probability;
}

function probabilityIn(key: string, value: unknown): number {
  if (typeof value === 'number' && value >= -NOISE && value <= 1 + NOISE)
    return Math.min(1, Math.max(0, value));
  throw unusable(key, 'has no probability between 0 and 1');
}

function unusable(key: string, problem: string): DispatcherError {
  const message = `The model's answer to the question "${key}" ${problem}. Try again, or check typesafe.endpoint and typesafe.model.`;
  return new DispatcherError('UPSTREAM_INVALID_RESPONSE', message);
}
