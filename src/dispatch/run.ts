import { isMap, isSet } from 'node:util/types';

import type { RegisteredAction } from '../actions/action';
import { type Call, type Caller, withCall } from '../actions/caller';
import { parseValues } from '../actions/values';
import { type Settings, valueContext } from '../config/settings';
import { DispatcherError, messageOf } from '../errors';
import { type Provenance, provenanceOf } from './pipeline';
import { prepare, type Runnable } from './prepare';
import type { Executed, Rejected } from './results';

/** The only place where a user's method is called. */
export async function run(runnable: Runnable, given: Call, origin?: Provenance): Promise<Executed> {
  const call = given.principal === undefined ? given : { requestedBy: given.principal, ...given };
  const { action } = call;
  let returned: unknown;
  try {
    returned = await withCall(call, () => runnable.run(call));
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
 * is no allowlist, `authorize` or holding. Its values are validated like any others.
 */
export async function callAsOperator(
  action: RegisteredAction,
  texts: object,
  caller: Caller,
  settings: Settings,
): Promise<Executed | Rejected> {
  const call = { ...caller, action: action.name };
  const context = valueContext(settings, caller.now);
  const signature = await action.signatureFor(call);
  const prepared = await prepare(action, signature, parseValues(signature, texts, context), call, context);
  if (!prepared.refusal) return run(prepared, call);
  return { status: 'REJECTED', ...prepared.refusal, action: action.name, arguments: prepared.shown };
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
