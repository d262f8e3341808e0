/** Turns what the scorers and the checker say of a call into the chance that it is right. */
import type { Gates } from '../../engine';
import { logit, sigmoid } from '../network/matrix';
import type { ProposedCall } from '../proposed-call';
import type { Verdict } from './checker';
import { likelihoodOf } from './proposals';

/** Log-odds past this are all the same certainty. */
const CERTAINTY = 7;

/** Named numbers; or the weight of each in a logistic regression. */
export type Evidence = Readonly<Record<string, number>>;

export interface Calibration {
  /** For `local`'s own calls. */
  readonly together: Evidence;
  /** For another engine's, of which the scorers say nothing. */
  readonly alone: Evidence;
}

const bounded = (odds: number): number => Math.max(-CERTAINTY, Math.min(CERTAINTY, odds));

/** The log of a probability from its log-odds: near 0 for a judgement that passes, so that failures add up. */
const doubt = (odds: number): number => -Math.log1p(Math.exp(-bounded(odds)));

export function evidenceOfChecker({ right, request, action, values, exact }: Verdict): Evidence {
  return {
    constant: 1,
    checked: bounded(right),
    checkedDoubt: doubt(right),
    checkedRequest: doubt(request),
    checkedAction: doubt(action),
    checkedValues: doubt(values),
    checkedExact: doubt(exact),
  };
}

export function evidenceOfBoth(call: ProposedCall, gates: Gates, verdict: Verdict): Evidence {
  const { fits = 1, request = 1, single = 1, exact = 1, complete = 1 } = gates;
  return {
    ...evidenceOfChecker(verdict),
    complete: bounded(logit(complete)),
    likelihood: doubt(logit(likelihoodOf(call))),
    action: doubt(logit(call.ranking[0]!.probability)),
    fits: doubt(logit(fits)),
    request: doubt(logit(Math.min(request, single))),
    exact: doubt(logit(exact)),
  };
}

export function calibrate(evidence: Evidence, weights: Evidence): number {
  return sigmoid(Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * evidence[name]!, 0));
}
