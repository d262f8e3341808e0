/** Posts each call that needs approvers to a Slack channel, and carries out the clicks on its buttons. */
import { createHmac, timingSafeEqual } from 'node:crypto';

import express from 'express';
import { type Caller, type Dispatcher, isDispatcherError } from 'tinystruct-typesafe';

import { type Block, blocksFor, escaped, section } from './message';

/** An older request may be a recording. */
const MAX_AGE_SECONDS = 300;
const TIMEOUT_MS = 10_000;
/** Their messages are written for whoever tried to decide. Others may quote the server's insides. */
const EXPLAINED = /^(?:PENDING_\w+|WRONG_PRINCIPAL|FORBIDDEN|NO_LONGER_ALLOWED)$/;

export interface ChannelOptions {
  readonly apiUrl: string;
  readonly botToken: string;
  readonly signingSecret: string;
  readonly channel: string;
  /** It must give the principal that the person has everywhere else, or they could approve their own request. */
  readonly callerFor: (slackUserId: string) => Caller | undefined;
}

interface Click {
  readonly type: string;
  readonly user: { readonly id: string };
  readonly message: { readonly ts: string; readonly blocks: readonly Block[] };
  readonly actions: readonly [{ readonly action_id: string; readonly value: string }];
}

/** Returns the handler for the Slack app's interactivity URL. */
export function connectChannel(dispatcher: Dispatcher, options: ChannelOptions): express.Router {
  const { apiUrl, botToken, signingSecret, channel, callerFor } = options;

  async function slack(method: string, fields: object): Promise<void> {
    const response = await fetch(`${apiUrl}/${method}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${botToken}`, 'content-type': 'application/json; charset=utf-8' },
      body: JSON.stringify({ channel, ...fields }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { ok, error } = (await response.json()) as { ok: boolean; error?: string };
    if (!ok) throw new Error(`Slack refused ${method}: ${String(error)}`);
  }

  /** A line for the channel, and whether the call has stopped waiting. */
  async function decide({ actions: [button] }: Click, caller: Caller): Promise<[string, boolean]> {
    const by = String(caller.principal);
    if (button.action_id === 'reject') {
      await dispatcher.reject(button.value, caller);
      return [`Rejected by ${by}.`, true];
    }
    try {
      const hasRun = (await dispatcher.confirm(button.value, caller)).status === 'EXECUTED';
      return [`Approved by ${by}. ${hasRun ? 'It has run.' : 'It needs more approvals.'}`, hasRun];
    } catch (error) {
      if (isDispatcherError(error, 'ACTION_FAILED')) return [`Approved by ${by}, but it failed.`, true];
      throw error;
    }
  }

  async function answer(click: Click): Promise<void> {
    const tell = (text: string): Promise<void> =>
      slack('chat.postEphemeral', { user: click.user.id, text: escaped(text) });
    const caller = callerFor(click.user.id);
    if (!caller) return tell('Your Slack account is not linked to a member of staff.');

    let line: string, hasEnded: boolean;
    try {
      [line, hasEnded] = await decide(click, caller);
    } catch (error) {
      if (isDispatcherError(error) && EXPLAINED.test(error.code)) return tell(error.message);
      await tell('Something failed. See in the console whether the call still waits.');
      throw error;
    }
    const kept = click.message.blocks.filter(({ type }) => !hasEnded || type !== 'actions');
    await slack('chat.update', {
      ts: click.message.ts,
      text: escaped(line),
      blocks: [...kept, section(line)],
    });
  }

  dispatcher.on('held', async (event) => {
    // The notification's text is markup, so it holds none of the user's.
    if (event.approvers)
      await slack('chat.postMessage', { text: 'A call waits for approval.', blocks: blocksFor(event) });
  });

  return express.Router().post('/', express.text({ type: '*/*' }), (request, response) => {
    const body = String(request.body);
    if (!isFromSlack(request, body, signingSecret)) return void response.sendStatus(401);
    // Slack waits three seconds, and an action may take longer.
    response.end();
    const click = JSON.parse(new URLSearchParams(body).get('payload') ?? '{}') as Click;
    if (click.type === 'block_actions' && ['approve', 'reject'].includes(click.actions[0].action_id))
      answer(click).catch((error: unknown) => dispatcher.logger.error(String(error)));
  });
}

function isFromSlack(request: express.Request, body: string, secret: string): boolean {
  const timestamp = request.get('x-slack-request-timestamp') ?? '';
  const given = Buffer.from(request.get('x-slack-signature') ?? '');
  const expected = Buffer.from(
    `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  );
  const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= MAX_AGE_SECONDS;
  return isRecent && given.length === expected.length && timingSafeEqual(given, expected);
}
