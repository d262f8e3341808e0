/** Calibration and figures, on catalogs that neither the checker nor the scorers that propose have seen. */
import type { Reading } from '../../src/engines/engine';
import {
  type Calibration,
  type Evidence,
  evidenceOfBoth,
  evidenceOfChecker,
} from '../../src/engines/local/checker/calibration';
import {
  checkOwn,
  isCheckable,
  rivalsToCheck,
  toCall,
} from '../../src/engines/local/checker/checked-reading';
import type { Checker } from '../../src/engines/local/checker/checker';
import { judge, toReading } from '../../src/engines/local/reading';
import type { Sample } from '../data/samples';
import { isStoppedByCode } from '../data/truth';
import type { Outcome } from '../report';
import { isRightCall } from './examples';
import type { Proposal } from './propose';

/** The least at which the held-out catalogs have no more wrong runs, and no more traps run, than without the checker. */
const COST_OF_AN_UNWANTED_CALL = 3;
/** What is assumed of the engine that a second opinion is given on. */
const WRONG_FOR_EACH_RIGHT = 0.1;

/**
 * To run what was not asked for at all is worse than to get a value's edge wrong. The public suites hold few sentences
 * that are made to mislead, so each of their wrong calls stands for more.
 */
function costOfAWrongCall({ labelled, style }: Sample, action: string): number {
  const isUnwanted = labelled.kind !== 'plain' || labelled.about !== action;
  return isUnwanted || style === 'assistant' ? COST_OF_AN_UNWANTED_CALL : 1;
}

export interface Labelled {
  readonly evidence: Evidence;
  readonly right: boolean;
  readonly weight: number;
}

export async function evidenceOn(
  proposals: readonly Proposal[],
  checker: Checker,
): Promise<Record<keyof Calibration, Labelled[]>> {
  const together: Labelled[] = [];
  const alone: Labelled[] = [];
  for (const { sample, network, call: best } of proposals) {
    for (const call of [best, ...rivalsToCheck(network, best)]) {
      const doubts = judge(network, call);
      if (call !== best && !isCheckable(call, doubts)) continue;
      const shown = toCall(call, sample.actions);
      // A confidence decides only about the calls that the guards let through.
      if (isStoppedByCode(sample.labelled, shown.action, shown.arguments)) continue;
      const verdict = await checker(shown);
      const right = isRightCall(call, sample.labelled);
      const weight = right ? 1 : costOfAWrongCall(sample, shown.action.name);
      if (isCheckable(call, doubts))
        together.push({ evidence: evidenceOfBoth(call, doubts.gates, verdict), right, weight });
      if (call === best) alone.push({ evidence: evidenceOfChecker(verdict), right, weight });
    }
  }
  return { together, alone: asFromAnotherEngine(alone) };
}

/** Half of these calls are wrong, since the scorers propose one even where none fits. Another engine refuses most of those. */
function asFromAnotherEngine(calls: readonly Labelled[]): Labelled[] {
  const rights = calls.filter(({ right }) => right).length;
  const share = (WRONG_FOR_EACH_RIGHT * rights) / (calls.length - rights);
  return calls.map((call) => (call.right ? call : { ...call, weight: call.weight * share }));
}

/** What `local` would answer, with the checker or without. */
export async function outcomesOf(
  proposals: readonly Proposal[],
  judges?: { checker: Checker; calibration: Calibration },
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { sample, network, call } of proposals) {
    const checked = judges && (await checkOwn(network, call, sample.actions, judges));
    const reading: Reading = checked
      ? toReading('', checked.call, checked.doubts, checked.confidence)
      : toReading('', call, judge(network, call));
    outcomes.push({ sample, reading });
  }
  return outcomes;
}

/** The figures go over the same calls as the calibration. */
export function remembering(checker: Checker): Checker {
  const verdicts = new Map<string, ReturnType<Checker>>();
  return (call) => {
    const key = JSON.stringify([
      call.input,
      call.action.name,
      call.action.examples.length,
      call.actions.length,
      call.arguments,
    ]);
    if (!verdicts.has(key)) verdicts.set(key, checker(call));
    return verdicts.get(key)!;
  };
}
