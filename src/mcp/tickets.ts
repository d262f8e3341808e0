import { hash, hkdfSync, randomBytes } from 'node:crypto';

import type { CallToolRequestParams, RequestStateCodec, ServerContext } from '@modelcontextprotocol/server';

import type { NeedsConfirmation } from '../dispatch/results';
import { serverSdk } from './sdk';

interface Ticket {
  readonly held: NeedsConfirmation;
  readonly request: string;
}

/** The held record decides when a call expires. This only keeps a ticket from expiring first. */
const SPARE_SECONDS = 3600;

/**
 * Under revision 2026-07-28 a client answers a question by repeating its request with the state that it was
 * given. That state is signed, so an answer can settle only the held call that the question showed.
 */
export class Tickets {
  readonly #codec: RequestStateCodec<Ticket>;

  constructor(timeoutSeconds: number, secret: string | Uint8Array = randomBytes(32)) {
    const key = Buffer.from(hkdfSync('sha256', secret, '', 'tinystruct-typesafe mcp ticket', 32));
    const ttlSeconds = Math.max(0, timeoutSeconds) + SPARE_SECONDS;
    this.#codec = serverSdk().createRequestStateCodec<Ticket>({ key, ttlSeconds });
  }

  issue(
    held: NeedsConfirmation,
    params: CallToolRequestParams,
    principal: string | undefined,
  ): Promise<string> {
    return this.#codec.mint({ held, request: digestOf(params, principal) });
  }

  /** The held call, in its JSON form. Undefined unless the state was issued for this very request and principal. */
  async redeem(
    state: string,
    params: CallToolRequestParams,
    principal: string | undefined,
    context: ServerContext,
  ): Promise<NeedsConfirmation | undefined> {
    const ticket = await this.#codec.verify(state, context).catch(() => undefined);
    return ticket?.request === digestOf(params, principal) ? ticket.held : undefined;
  }
}

/** A client may write the keys in another order the second time. */
function digestOf(
  { name, arguments: args = {} }: CallToolRequestParams,
  principal: string | undefined,
): string {
  const entries = Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1));
  return hash('sha256', JSON.stringify([principal, name, entries]), 'base64url');
}
