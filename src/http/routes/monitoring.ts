import { PROMETHEUS_CONTENT_TYPE, toPrometheus } from '../../events/prometheus';
import { HttpError } from '../http-error';
import type { Route, RouteContext } from '../route';

export function metricsRoute({ dispatcher }: RouteContext): Route {
  return {
    path: '/typesafe/metrics',
    methods: ['GET'],
    handle: async () => ({ json: await dispatcher.metrics() }),
  };
}

export function prometheusRoute({ dispatcher }: RouteContext): Route {
  const headers = { 'content-type': PROMETHEUS_CONTENT_TYPE };
  return {
    path: '/metrics',
    methods: ['GET'],
    handle: async () => ({ headers, body: toPrometheus(await dispatcher.metrics()) }),
  };
}

export function healthRoutes({ dispatcher, closing }: RouteContext): Route[] {
  const up = { json: { status: 'UP' } };
  // Anyone may ask, so requests that overlap share one question to the store.
  let ping: Promise<void> | undefined;
  return [
    { path: '/health/live', methods: ['GET'], access: 'public', handle: () => up },
    {
      path: '/health',
      methods: ['GET'],
      access: 'public',
      async handle() {
        if (closing.aborted) throw new HttpError('SHUTTING_DOWN', 'This instance is shutting down.');
        await (ping ??= dispatcher.ping().finally(() => (ping = undefined)));
        return up;
      },
    },
  ];
}
