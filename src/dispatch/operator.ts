import type { RegisteredAction } from '../actions/action';
import type { Caller } from '../actions/caller';
import { parseValues } from '../actions/from-text';
import type { Settings } from '../config/settings';
import { execute } from './execute';
import { localityOf } from './locality';
import { prepare } from './prepare';
import type { Executed, Rejected } from './results';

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
  const locality = localityOf(settings);
  const signature = await action.signatureFor(call);
  const draft = parseValues(signature, texts, locality.conventionsAt(caller.now));
  const prepared = await prepare(action, signature, draft, locality);
  if (!prepared.refusal) return execute(prepared, call);
  return { status: 'REJECTED', ...prepared.refusal, action: action.name, arguments: prepared.shown };
}
