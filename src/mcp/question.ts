/** What the person is asked about a held call, and what their answer means. */
import type { ClientCapabilities, ElicitRequestFormParams } from '@modelcontextprotocol/server';

import type { NeedsConfirmation } from '../dispatch/results';
import { printable } from '../logger';

export type Decision = 'confirm' | 'reject' | 'undecided';

export interface Answer {
  readonly action?: string;
  readonly content?: Readonly<Record<string, unknown>>;
}

/** A bare `elicitation: {}` means forms. */
export function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const { elicitation } = capabilities ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Each value stands whole, quoted and on a line of its own, so that a model's text cannot pose as ours. */
export function questionAbout(held: NeedsConfirmation, description: string): ElicitRequestFormParams {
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
export function decisionIn({ action, content }: Answer): Decision {
  if (action === 'decline' || (action === 'accept' && content?.confirm === false)) return 'reject';
  return action === 'accept' && content?.confirm === true ? 'confirm' : 'undecided';
}
