import { isMap, isSet } from 'node:util/types';

import type { Call } from '../actions/caller';
import { withCall } from '../actions/current-call';
import { DispatcherError, messageOf } from '../errors';
import type { Runnable } from './prepare';
import type { Executed } from './results';

/** What a result says about the reading that a call came from. */
export type Provenance = Pick<Executed, 'confidence' | 'model'>;

export async function execute(
  { run, shown }: Runnable,
  call: Call,
  provenance: Provenance = {},
): Promise<Executed> {
  let returned: unknown;
  try {
    returned = await withCall(call, () => run(call));
  } catch (error) {
    throw new DispatcherError('ACTION_FAILED', `${call.action} failed: ${messageOf(error)}`, {
      cause: error,
    });
  }
  return { status: 'EXECUTED', action: call.action, arguments: shown, ...provenance, ...asJson(returned) };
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
