/** Calls by name, with no model. The dispatcher still applies the allowlist, `authorize` and holding. */
import type { Caller } from '../../actions/caller';
import { matchPath } from '../../actions/paths';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { HttpError, invalidInput } from '../failures';
import { fieldsOf, flagIn, isRecord, textIn } from '../input';
import { type Exchange, type Fields, type Reply, resultReply } from '../route';

export async function callByName(exchange: Exchange): Promise<Reply> {
  const { action, arguments: fields = {}, hold, dryRun, ...others } = fieldsOf(exchange);
  if (!isRecord(fields) || Object.keys(others).length > 0)
    throw invalidInput('Send only "action", "arguments" (an object), "hold" and "dryRun".');
  const caller = { ...exchange.caller, hold: flagIn(hold, 'hold') };
  const path = textIn(action, 'action');
  if (flagIn(dryRun, 'dryRun'))
    return { json: await exchange.dispatcher.interpretPath(path, fields, caller) };
  return call(exchange.dispatcher, path, fields, caller);
}

export async function callByPath(exchange: Exchange): Promise<Reply> {
  const { dispatcher, rest: path, caller } = exchange;
  if (mayChangeState(exchange)) return call(dispatcher, path, fieldsOf(exchange), caller);

  const { action } = matchPath(path, await dispatcher.routes(caller)) ?? {};
  const { confirmActions, approversByAction } = dispatcher.settings.routing;
  const isHeld = action && (confirmActions.includes(action.name) || approversByAction.has(action.name));
  if (action && (action.effect !== 'read' || isHeld)) throw needsPost();
  return call(dispatcher, path, fieldsOf(exchange), { ...caller, actions: action ? [action.name] : [] });
}

/** Links are followed, prefetched and crawled without anyone meaning it. */
export function mayChangeState({ request: { method }, hasBearer }: Exchange): boolean {
  return method === 'GET' ? hasBearer : method !== 'HEAD' && method !== 'OPTIONS';
}

export function needsPost(): HttpError {
  const message = 'This request can change something. Send it by POST, or by GET with a bearer token.';
  return new HttpError('METHOD_NOT_ALLOWED', message, { allow: 'POST' });
}

async function call(dispatcher: Dispatcher, path: string, fields: Fields, caller: Caller): Promise<Reply> {
  const result = await dispatcher.callPath(path, fields, caller);
  return result.status === 'REJECTED' && result.code === 'NO_MATCH'
    ? { status: 404, json: result }
    : resultReply(result);
}
