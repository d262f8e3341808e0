import type { Caller } from '../../actions/caller';
import type { Dispatcher } from '../../dispatch/dispatcher';
import type { Endpoint } from '../openapi/document';
import { METHODS, type Route, type RouteContext } from '../route';

export function openApiRoute({ dispatcher }: RouteContext): Route {
  return {
    path: '/openapi.json',
    methods: ['GET'],
    async handle({ caller, prefix }) {
      const { openApiDocument } = require('../openapi/document') as typeof import('../openapi/document');
      return { json: openApiDocument(await endpointsFor(caller, dispatcher), prefix, dispatcher.settings) };
    },
  };
}

/** An action with no mode answers to every method, and is described once, under POST. */
async function endpointsFor(caller: Caller, dispatcher: Dispatcher): Promise<Endpoint[]> {
  const withoutMode = new Set(await dispatcher.routes({ ...caller, mode: 'DEFAULT' }));
  const byMethod = METHODS.map(async (method) => {
    const actions = await dispatcher.routes({ ...caller, mode: `HTTP_${method}` });
    return actions
      .filter((action) => method === 'POST' || !withoutMode.has(action))
      .map((action) => ({ method, action }));
  });
  return (await Promise.all(byMethod)).flat();
}
