import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;
/** `HEAD` is served by the route for `GET`. */
export type Method = (typeof METHODS)[number];

/** A request that has passed every guard. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Where the handler is mounted: empty, or `/ops`. */
  readonly prefix: string;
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
  handle(exchange: Exchange): Reply | undefined | Promise<Reply | undefined>;
}

export interface RouteContext {
  readonly dispatcher: Dispatcher;
  /** Aborted when the server begins to shut down. A route that keeps a stream open must end it then. */
  readonly closing: AbortSignal;
}
