import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import type { Reply as Answer } from '../dispatch/replies';
import type { RejectionCode } from '../dispatch/results';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;
/** `HEAD` is served by the route for `GET`. */
export type Method = (typeof METHODS)[number];

/** A request, as the server that took it hands it over. */
export interface Arrival {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Where the host's middleware has put its session or user. Only in Fastify is it another object. */
  readonly hostRequest: object;
  /** Where the handler is mounted: empty, or `/ops`. */
  readonly prefix: string;
  /** What follows the prefix, with the query. */
  readonly url: string;
}

/** A request that has passed every guard. */
export interface Exchange extends Arrival {
  readonly dispatcher: Dispatcher;
  /** What the `*` of the route's path stands for, decoded. */
  readonly rest: string;
  readonly query: Fields;
  /** Parsed JSON, a form's fields, or undefined. */
  readonly body: unknown;
  /** On a public route it has no principal. */
  readonly caller: Caller;
  /** No browser adds a bearer token by itself, so a request that has one was meant. */
  readonly hasBearer: boolean;
}

export type Fields = Readonly<Record<string, unknown>>;

export type Reply = { readonly status?: number; readonly headers?: OutgoingHttpHeaders } & (
  { readonly json: unknown } | { readonly body: string | Uint8Array }
);

export interface Route {
  /** Exact, or ending in `/*`. */
  readonly path: string;
  readonly methods: readonly Method[];
  /**
   * Default: any caller who is let in. `public` asks for no identity and has no rate limit. `agent` takes only
   * an agent's credentials or, where anonymous callers are let in, none.
   */
  readonly access?: 'public' | 'agent';
  /** Gives undefined where it has written the response itself. What it throws is answered as an error. */
  readonly handle: (exchange: Exchange) => Reply | undefined | Promise<Reply | undefined>;
}

export interface Match {
  readonly route: Route;
  /** What the `*` stands for, as it was sent. */
  readonly rest: string;
}

export function findRoute(routes: readonly Route[], given: string): Match | undefined {
  const path = given.replace(/(?<=.)\/$/, '');
  const route = routes.find(({ path: own }) =>
    own.endsWith('*') ? path.startsWith(own.slice(0, -1)) : path === own,
  );
  return route && { route, rest: path.slice(route.path.replace('*', '').length) };
}

const REJECTED: Partial<Record<RejectionCode, number>> = { FORBIDDEN: 403, INPUT_TOO_LONG: 413 };

export function resultReply(result: Answer): Reply {
  if (result.status === 'REJECTED') return { status: REJECTED[result.code] ?? 422, json: result };
  return { status: result.status === 'NEEDS_CONFIRMATION' ? 202 : 200, json: result };
}

export function send(response: ServerResponse, reply: Reply): void {
  const body = 'json' in reply ? JSON.stringify(reply.json) : reply.body;
  response.writeHead(reply.status ?? 200, {
    'content-type': 'json' in reply ? 'application/json; charset=utf-8' : 'text/plain; charset=utf-8',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...reply.headers,
  });
  response.end(body);
}
