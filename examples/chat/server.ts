/**
 * A refund above 100 waits for a manager, who approves or rejects it in a Slack channel.
 *
 *     export SLACK_BOT_TOKEN=xoxb-… SLACK_SIGNING_SECRET=… SLACK_CHANNEL=C… SLACK_MANAGERS=maria=U…,mo=U…
 *     node bin/run-ts.js examples/chat/server.ts
 *     curl localhost:3000/ops/semantic -H 'X-Staff: ann' --json '{"input": "refund 250 to Sam"}'
 *
 * The Slack app needs the scope chat:write, and /slack of this server as its interactivity URL. Make only that path public.
 */
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

import express from 'express';
import { ActionRegistry, type Caller, createDispatcher } from 'tinystruct-typesafe';
import { createHttpHandler } from 'tinystruct-typesafe/http';

import { connectChannel } from './channel';

const registry = new ActionRegistry().define(
  {
    name: 'refund',
    description: 'Refund money to a customer.',
    examples: ['refund 40 to Dana'],
    arguments: [
      { key: 'amount', description: 'How much to refund.', type: 'number', min: 1 },
      { key: 'customer', description: "The customer's name." },
    ],
    approval: ({ args }) => Number(args.amount) > 100 && { by: 'managers' },
  },
  ({ amount, customer }, { principal, requestedBy }) => {
    console.log(JSON.stringify({ amount, customer, requestedBy, decidedBy: principal }));
  },
);

function variable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new Error(`Set ${name}. The top of examples/chat/server.ts says how.`);
}

async function main(): Promise<void> {
  const managers = new Map<string, Caller>();
  for (const pair of variable('SLACK_MANAGERS').split(',')) {
    const [name = '', slackUserId = ''] = pair.trim().split('=');
    // The HTTP handler names a host's user in the same way.
    managers.set(slackUserId, { principal: `user:${name}`, groups: ['managers'] });
  }
  const options = {
    apiUrl: process.env.SLACK_API_URL ?? 'https://slack.com/api',
    botToken: variable('SLACK_BOT_TOKEN'),
    signingSecret: variable('SLACK_SIGNING_SECRET'),
    channel: variable('SLACK_CHANNEL'),
    callerFor: (slackUserId: string) => managers.get(slackUserId),
  };
  const configFile = [join(__dirname, 'application.properties'), ...process.argv.slice(2)];
  const dispatcher = await createDispatcher({ registry, configFile });

  const app = express();
  app.use('/slack', connectChannel(dispatcher, options));
  // This stands in for your sign-in, and proves nothing: anyone can send the header.
  app.use((request, _response, next) => {
    const id = request.get('x-staff');
    Object.assign(request, { user: id ? { id } : undefined });
    next();
  });
  app.use('/ops', createHttpHandler(dispatcher));

  const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
    if (error) throw error;
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/ops`);
  });
  process.once('SIGTERM', () => server.close(() => void dispatcher.close()));
}

void main();
