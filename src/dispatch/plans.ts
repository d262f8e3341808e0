/** Several calls that are held as one, and run in order. */
import { combine } from '../actions/approval';
import type { Call } from '../actions/caller';
import { meaningOf, toShown } from '../actions/shown';
import type { JsonArguments } from '../actions/signature';
import { type HeldStep, PLAN } from '../confirmation/held-call';
import type { Proceed } from '../confirmation/supervisor';
import { DispatcherError, isDispatcherError, messageOf, type StepStatus } from '../errors';
import type { CallFacts, Events } from '../events/events';
import type { Accepted } from './pipeline';
import { valuesOf } from './prepare';
import { report } from './report';
import type { Executed, PlanStep } from './results';
import { run } from './run';

export const MAX_STEPS = 20;

/** The steps are its arguments too, so whatever shows a held call shows all that a plan will do. */
export function planOf(steps: readonly Accepted[]): Accepted {
  const listing = <T>(valuesIn: (step: Accepted) => T): { steps: { action: string; arguments: T }[] } => ({
    steps: steps.map((step) => ({ action: step.call.signature.name, arguments: valuesIn(step) })),
  });
  const json: JsonArguments = listing(({ call }) => call.json);
  const call = {
    signature: { name: PLAN, description: '', examples: [], effect: 'write', parameters: [] } as const,
    shown: toShown(
      listing(({ call }) => call.shown),
      json,
    ),
    json,
    run: () => undefined,
  };
  return {
    decision: 'CONFIRM',
    call,
    steps,
    approvers: combine(...steps.map((step) => step.approvers)),
  };
}

export function shownStep({ call }: Accepted): PlanStep {
  return { action: call.signature.name, ...valuesOf(call) };
}

export function heldStep({ call }: Accepted): HeldStep {
  const { signature, json, stated, shown } = call;
  return {
    action: signature.name,
    arguments: json,
    ...(stated && { stated }),
    meaning: meaningOf(shown),
    status: 'NOT_RUN',
  };
}

interface Run {
  readonly events: Events;
  /** What the plan's own events say. */
  readonly facts: CallFacts;
  readonly proceed: Proceed;
}

/** A step begins only once the store knows that it does, so after a crash the record says which may have run. */
export async function runPlan(
  { call: plan, steps = [] }: Accepted,
  call: Call,
  { events, facts, proceed }: Run,
): Promise<Executed> {
  const results: Executed[] = [];
  const statuses = (current: StepStatus): StepStatus[] =>
    steps.map((_, index) =>
      index < results.length ? 'COMPLETED' : index === results.length ? current : 'NOT_RUN',
    );
  // The outcome is stored again when the held call ends, and that is retried.
  const conclude = (current: StepStatus): Promise<void> => proceed(statuses(current)).catch(() => undefined);

  for (const [step, { call: runnable }] of steps.entries()) {
    const action = runnable.signature.name;
    // An action may use its `pendingId` as an idempotency key, so no two steps have the same.
    const own = { ...call, action, pendingId: `${call.pendingId ?? ''}-${step + 1}` };
    try {
      const result = await report(
        events,
        { ...facts, action, arguments: runnable.json, step },
        async (_note, beforeRun) => {
          await beforeRun();
          await proceed(statuses('RUNNING'));
          return run(runnable, own);
        },
      );
      results.push(result);
    } catch (error) {
      const current = isDispatcherError(error, 'ACTION_FAILED') ? 'FAILED' : 'NOT_RUN';
      await conclude(current);
      const outcomes = statuses(current).map((status, index) => ({
        action: steps[index]?.call.signature.name ?? '',
        status,
      }));
      const message = `${messageOf(error).replace(/\.?$/, '.')} The plan stopped at step ${step + 1} of ${steps.length}.`;
      // Earlier steps have had their effect, so whatever stopped this one must not invite a retry.
      const cause = current === 'FAILED' ? (error as Error).cause : error;
      throw new DispatcherError('ACTION_FAILED', message, { cause, steps: outcomes });
    }
  }
  await conclude('NOT_RUN');
  const ran = results.map((result) => ({ ...result, status: 'COMPLETED' as const }));
  return { status: 'EXECUTED', action: PLAN, arguments: plan.shown, steps: ran };
}
