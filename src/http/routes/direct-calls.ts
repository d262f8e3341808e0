/** Calls by name, with no model. The dispatcher still applies the allowlist, `authorize` and holding. */
import type { Caller } from '../../actions/caller';
import { matchPath } from '../../actions/paths';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { fieldsOf, flagIn, isRecord, textIn } from '../fields';
import { HttpError } from '../http-error';
import { resultReply } from '../reply';
import { type Exchange, type Fields, METHODS, type Reply, type Route, type RouteContext } from '../route';

export function directCallRoutes({ dispatcher }: RouteContext): Route[] {
  return [
    { path: '/actions/*', methods: METHODS, handle: (exchange) => callByPath(dispatcher, exchange) },
    {
      path: '/semantic/call',
      methods: ['POST'],
      handle(exchange) {
        const { action, arguments: fields = {}, hold, ...others } = fieldsOf(exchange);
        if (!isRecord(fields) || Object.keys(others).length > 0)
          throw new HttpError('INVALID_INPUT', 'Send only "action", "arguments" (an object) and "hold".');
        return call(dispatcher, textIn(action, 'action'), fields, {
          ...exchange.caller,
          hold: flagIn(hold, 'hold'),
        });
      },
    },
  ];
}

export async function callByPath(dispatcher: Dispatcher, exchange: Exchange): Promise<Reply> {
  const { rest: path, caller } = exchange;
  if (mayChangeState(exchange)) return call(dispatcher, path, fieldsOf(exchange), caller);

  const { action } = matchPath(path, await dispatcher.routes(caller)) ?? {};
  const isHeld = action && dispatcher.settings.routing.confirmActions.includes(action.name);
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
