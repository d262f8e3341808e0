/** What the person is asked about a held call, what their answer means, and what ties the two together. */
import { hash, hkdfSync, randomBytes } from 'node:crypto';

import type * as Mcp from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { NeedsConfirmation } from '../dispatch/results';
import { printable } from '../logger';
import { serverSdk } from './sdk';

export type Question = Mcp.ElicitRequestFormParams;

export interface Answer {
  readonly action?: string;
  readonly content?: Readonly<Record<string, unknown>>;
}

/** A bare `elicitation: {}` means forms. */
export function showsForms(capabilities: Mcp.ClientCapabilities | undefined): boolean {
  const { elicitation } = capabilities ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Each value stands whole, quoted and on a line of its own, so that a model's text cannot pose as ours. */
export function questionAbout(held: NeedsConfirmation, description: string): Question {
  const values = Object.entries(JSON.parse(JSON.stringify(held.arguments)) as object);
  const lines = [
    `Run ${held.action}?`,
    description.replace(/\s+/g, ' '),
    ...(values.length > 0 ? [''] : []),
    ...values.map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
  ];
  return {
    mode: 'form',
    message: lines.map(printable).join('\n'),
    // A form without a field is one that a client may accept unseen.
    requestedSchema: {
      type: 'object',
      properties: { confirm: { type: 'boolean', title: 'Run this call', default: false } },
      required: ['confirm'],
    },
  };
}

/** Dismissing the form decides nothing, and neither does an answer that makes no sense. */
export function decisionIn({ action, content }: Answer): 'confirm' | 'reject' | 'undecided' {
  if (action === 'decline' || (action === 'accept' && content?.confirm === false)) return 'reject';
  return action === 'accept' && content?.confirm === true ? 'confirm' : 'undecided';
}

export interface ToolCall {
  readonly params: Mcp.CallToolRequestParams;
  readonly context: Mcp.ServerContext;
  readonly caller: Caller;
}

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
  readonly #codec: Mcp.RequestStateCodec<Ticket>;

  constructor(timeoutSeconds: number, secret: string | Uint8Array = randomBytes(32)) {
    const key = Buffer.from(hkdfSync('sha256', secret, '', 'tinystruct-typesafe mcp ticket', 32));
    const ttlSeconds = Math.max(0, timeoutSeconds) + SPARE_SECONDS;
    this.#codec = serverSdk().createRequestStateCodec<Ticket>({ key, ttlSeconds });
  }

  issue(held: NeedsConfirmation, call: ToolCall): Promise<string> {
    return this.#codec.mint({ held, request: digestOf(call) });
  }

  /** The held call, in its JSON form. Undefined unless the state was issued for this very request and principal. */
  async redeem(state: string, call: ToolCall): Promise<NeedsConfirmation | undefined> {
    const ticket = await this.#codec.verify(state, call.context).catch(() => undefined);
    return ticket?.request === digestOf(call) ? ticket.held : undefined;
  }
}

/** A client may write the keys in another order the second time. */
function digestOf({ params, caller }: ToolCall): string {
  const entries = Object.entries(params.arguments ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return hash('sha256', JSON.stringify([caller.principal, caller.tenant, params.name, entries]), 'base64url');
}
