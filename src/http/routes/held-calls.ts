import type { Route, RouteContext } from '../route';

export function heldCallRoutes({ dispatcher }: RouteContext): Route[] {
  return [
    {
      path: '/semantic/confirm/*',
      methods: ['POST'],
      handle: async ({ rest, caller }) => ({ json: await dispatcher.confirm(rest, caller) }),
    },
    {
      path: '/semantic/reject/*',
      methods: ['POST'],
      handle: async ({ rest, caller }) => ({ json: await dispatcher.reject(rest, caller) }),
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
