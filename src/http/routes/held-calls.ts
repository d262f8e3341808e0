import { fieldsOf, flagIn, isRecord, pick } from '../fields';
import { HttpError } from '../http-error';
import type { Exchange, Route, RouteContext } from '../route';

export function heldCallRoutes({ dispatcher }: RouteContext): Route[] {
  return [
    {
      path: '/semantic/confirm/*',
      methods: ['POST'],
      handle: async (exchange) => ({ json: await dispatcher.confirm(idToDecide(exchange), exchange.caller) }),
    },
    {
      path: '/semantic/reject/*',
      methods: ['POST'],
      handle: async (exchange) => ({ json: await dispatcher.reject(idToDecide(exchange), exchange.caller) }),
    },
    {
      path: '/semantic/pending',
      methods: ['GET'],
      handle: async ({ caller }) => ({ json: await dispatcher.pending(caller) }),
    },
    {
      path: '/semantic/history',
      methods: ['GET'],
      async handle({ caller }) {
        const { count, history } = await dispatcher.history(caller);
        // What an action threw is withheld here as it was when it failed.
        const shown = dispatcher.settings.http.exposeErrors
          ? history
          : history.map(({ error, ...call }) => call);
        return { json: { count, history: shown } };
      },
    },
  ];
}

/** A decision takes no fields, but one who asks for a rehearsal must not get the real thing. */
function idToDecide({ rest, query, body }: Exchange): string {
  const { dryRun } = pick(fieldsOf({ query, body: isRecord(body) ? body : {} }), ['dryRun']);
  if (flagIn(dryRun, 'dryRun'))
    throw new HttpError(
      'INVALID_INPUT',
      'A decision has no dry run. /semantic/pending shows what would run.',
    );
  return rest;
}
