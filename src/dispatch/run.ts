import { isMap, isSet } from 'node:util/types';

import type { RegisteredAction } from '../actions/action';
import { type Call, type Caller, withCall } from '../actions/caller';
import { parseValues } from '../actions/values';
import { type Settings, valueContext } from '../config/settings';
import { DispatcherError, messageOf } from '../errors';
import type { Events } from '../events/events';
import { traced } from '../events/tracing';
import { type Provenance, provenanceOf } from './pipeline';
import { prepare, type Runnable } from './prepare';
import { report } from './report';
import type { Executed, Rejected } from './results';

/** The only place where a user's method is called. */
export async function run(runnable: Runnable, given: Call, origin?: Provenance): Promise<Executed> {
  const call = given.principal === undefined ? given : { requestedBy: given.principal, ...given };
  const { action } = call;
  let returned: unknown;
  try {
    returned = await traced('typesafe.action', { 'typesafe.action': action }, () =>
      withCall(call, () => runnable.run(call)),
    );
  } catch (error) {
    throw new DispatcherError('ACTION_FAILED', `${action} failed: ${messageOf(error)}`, { cause: error });
  }
  return {
    status: 'EXECUTED',
    action,
    arguments: runnable.shown,
    ...provenanceOf(origin),
    ...asJson(returned),
  };
}

/**
 * A direct call from the command line. Whoever can run it can also edit the settings and the code, so there
 * is no allowlist, `authorize` or holding. Its values are validated, and its outcome recorded, like any others.
 */
export function callAsOperator(
  action: RegisteredAction,
  texts: object,
  caller: Caller,
  { settings, events }: { readonly settings: Settings; readonly events: Events },
): Promise<Executed | Rejected> {
  const call = { ...caller, action: action.name };
  const facts = {
    stage: 'request',
    action: action.name,
    principal: caller.principal,
    operator: true,
  } as const;
  return report<Executed | Rejected>(events, facts, async (note, beforeRun) => {
    const context = valueContext(settings, caller.now);
    const signature = await action.signatureFor(call);
    const prepared = await prepare(action, signature, parseValues(signature, texts, context), call, context);
    note({ arguments: prepared.json });
    if (prepared.refusal)
      return { status: 'REJECTED', ...prepared.refusal, action: action.name, arguments: prepared.shown };
    await beforeRun();
    return run(prepared, call);
  });
}

/** The action has run by now, so a failure here must not look as if it had not. */
function asJson(returned: unknown): Pick<Executed, 'result' | 'resultError'> {
  try {
    const text = JSON.stringify(returned, withCollections) as string | undefined;
    return text === undefined ? {} : { result: JSON.parse(text) as unknown };
  } catch (error) {
    return {
      resultError: `The action ran, but its return value cannot be written as JSON: ${messageOf(error)}`,
    };
  }
}

function withCollections(_key: string, value: unknown): unknown {
  if (isSet(value)) return [...value];
  return isMap(value) ? Object.fromEntries(value as Map<string, unknown>) : value;
}
