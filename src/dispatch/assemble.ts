import type { RegisteredAction } from '../actions/action';
import type { Authorize } from '../actions/authorize';
import type { Caller } from '../actions/caller';
import { type Draft, parseValues } from '../actions/from-text';
import { matchPath, mergeTexts } from '../actions/paths';
import type { Signature } from '../actions/signature';
import type { Settings } from '../config/settings';
import type { HeldCalls } from '../confirmation/held-calls';
import type { Engine } from '../engines/engine';
import { DispatcherError, throwIfAborted } from '../errors';
import type { Logger } from '../logger';
import type { Metrics } from '../metrics/metrics';
import { Access } from './access';
import { Approvals } from './approvals';
import { checkCaller } from './check-caller';
import { toInterpretation } from './describe';
import type { Dispatcher } from './dispatcher';
import { Lifetime } from './lifetime';
import { localityOf } from './locality';
import { Pipeline } from './pipeline';
import type { Policy } from './policy';
import type { Proposal } from './results';
import { createSettler } from './settle';

export interface DispatcherParts {
  readonly settings: Settings;
  readonly actions: readonly RegisteredAction[];
  readonly policy: Policy;
  readonly authorizers: readonly Authorize[];
  readonly engine: () => Promise<Engine>;
  readonly heldCalls: HeldCalls | undefined;
  readonly metrics: Metrics;
  readonly logger: Logger;
  readonly ping: () => Promise<void>;
  readonly release: () => Promise<void>;
}

export function assembleDispatcher(parts: DispatcherParts): Dispatcher {
  const { settings, policy, engine, heldCalls, metrics, logger } = parts;
  const locality = localityOf(settings);
  const access = new Access(parts.actions, policy, parts.authorizers, logger);
  const pipeline = new Pipeline({ access, policy, locality, engine, routing: settings.routing });
  const approvals = new Approvals({ heldCalls, pipeline, access, metrics });
  const settle = createSettler({ approvals, metrics, logger, logArguments: settings.logArguments });
  const lifetime = new Lifetime(parts.release);

  const serve = <T>(given: Caller | undefined, work: (caller: Caller) => Promise<T>): Promise<T> =>
    lifetime.during(() => {
      const caller = checkCaller(given);
      throwIfAborted(caller.signal);
      return work(caller);
    });

  return {
    settings,
    logger,
    dispatch: (input, given) =>
      serve(
        given,
        async (caller) => (await settle(() => pipeline.judgeSentence(input, caller), caller)).result,
      ),
    interpret: (input, given) =>
      serve(given, async (caller) => toInterpretation(await pipeline.judgeSentence(input, caller), policy)),
    propose: (input, given) =>
      serve(given, async (caller) => {
        const { verdict, result } = await settle(() => pipeline.judgeSentence(input, caller), {
          ...caller,
          hold: true,
        });
        return { interpretation: toInterpretation(verdict, policy), result: result as Proposal['result'] };
      }),

    call: (name, args, given) =>
      serve(given, async (caller) => {
        const draft = { values: recordOf(args), problems: [] };
        return (
          await settle(() => pipeline.judgeCall(access.find(name, caller), () => draft, caller), caller)
        ).result;
      }),
    callPath: (path, fields, given) =>
      serve(given, async (caller) => {
        const match = matchPath(path, access.routes(caller));
        const draftFor = (signature: Signature): Draft =>
          parseValues(
            signature,
            mergeTexts(match?.texts ?? {}, recordOf(fields)),
            locality.conventionsAt(caller.now),
          );
        return (await settle(() => pipeline.judgeCall(match?.action, draftFor, caller), caller)).result;
      }),
    actions: (given) => serve(given, async (caller) => (await access.offer(caller)).signatures),
    routes: (given) => serve(given, (caller) => access.signaturesOf(access.routes(caller), caller)),

    confirm: (pendingId, given) => serve(given, (caller) => approvals.confirm(pendingId, caller)),
    reject: (pendingId, given) => serve(given, (caller) => approvals.reject(pendingId, caller)),
    pending: (given) => serve(given, (caller) => approvals.pending(caller)),
    history: (given) => serve(given, (caller) => approvals.history(caller)),

    metrics: () => lifetime.during(() => metrics.snapshot()),
    ping: () => lifetime.during(parts.ping),
    close: () => lifetime.end(),
  };
}

function recordOf(args: unknown = {}): Record<string, unknown> {
  if (typeof args === 'object' && args !== null && !(Symbol.iterator in args)) return { ...args };
  throw new DispatcherError('INVALID_INPUT', 'The arguments must be an object, keyed by argument.');
}
