import type { Caller } from '../actions/caller';
import { isDispatcherError, throwIfAborted } from '../errors';
import type { Logger } from '../logger';
import type { Metrics, RoutingOutcome } from '../metrics/metrics';
import type { Approvals } from './approvals';
import { provenanceOf, toRejected } from './describe';
import { execute } from './execute';
import type { Verdict } from './pipeline';
import type { Result } from './results';

export interface SettlerParts {
  readonly approvals: Approvals;
  readonly metrics: Metrics;
  readonly logger: Logger;
  readonly logArguments: boolean;
}

export type Settler = (
  judge: () => Promise<Verdict>,
  caller: Caller,
) => Promise<{ verdict: Verdict; result: Result }>;

/** Carries out a verdict (run, hold or refuse), and counts and logs the outcome. */
export function createSettler({ approvals, metrics, logger, logArguments }: SettlerParts): Settler {
  const carryOut = async (verdict: Verdict, caller: Caller): Promise<Result> => {
    if (verdict.decision === 'REJECT') return toRejected(verdict, verdict.refusal);
    const { call, scored } = verdict;
    throwIfAborted(caller.signal);
    if (verdict.decision === 'CONFIRM' || caller.hold) return approvals.hold(verdict, call, caller);
    try {
      return await execute(call, { ...caller, action: call.signature.name }, provenanceOf(scored));
    } catch (error) {
      if (isDispatcherError(error, 'ACTION_FAILED')) metrics.count('actionFailures');
      throw error;
    }
  };

  return async (judge, caller) => {
    const started = performance.now();
    const verdict = await judge();
    const result = await carryOut(verdict, caller);

    const outcome = outcomeOf(result);
    const { action } = result;
    const isValidated = outcome !== 'rejected' || verdict.decision !== 'REJECT';
    const confidence = isValidated ? result.confidence : undefined;
    metrics.routed({ outcome, action, confidence, latencyMs: performance.now() - started });

    const line = [result.status, 'code' in result && result.code, action, result.confidence]
      .filter(Boolean)
      .join(' ');
    if (logArguments) logger.info(`${line} ${JSON.stringify(result.arguments ?? {})}`);
    else logger.debug(line);
    return { verdict, result };
  };
}

function outcomeOf(result: Result): RoutingOutcome {
  if (result.status === 'REJECTED') return result.code === 'AMBIGUOUS_INTENT' ? 'ambiguous' : 'rejected';
  return result.status === 'EXECUTED' ? 'executed' : 'needsConfirmation';
}
