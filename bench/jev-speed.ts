/**
 * The Jev engine's own cost with the demo's actions, against a loopback server that answers at once: a warm
 * dispatch beside the official SDK, a cold command beside bare Node, and a server's resident memory.
 *
 *     npm run build && node bin/run-ts.js bench/jev-speed.ts
 */
import { type ChildProcess, execFileSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { TypeSafeClient } from '@typesafe-ai/sdk';

import { ActionRegistry, type ArgumentSpec, createDispatcher, type SystemOneRequest } from '../src';
import { MockTypesafeClient } from '../src/testing';

const ROOT = join(__dirname, '..');
const SENTENCE = 'create an admin account for John';
const READING = { action: 'create-user', arguments: { name: 'John', role: 'ADMIN' } };
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const SERVER_REQUESTS = 3000;

/** Runs in a process of its own, and remembers its replies by length, so that it costs both sides the same little. */
function serve(): void {
  const replies = new Map<number, string>();
  const replyTo = async (body: string): Promise<string> => {
    const reply =
      replies.get(body.length) ??
      JSON.stringify(
        await new MockTypesafeClient().on(SENTENCE, READING).ask(JSON.parse(body) as SystemOneRequest),
      );
    replies.set(body.length, reply);
    return reply;
  };
  const server = createServer((request, response) => {
    response.setHeader('content-type', 'application/json');
    void text(request).then(async (body) => response.end(await replyTo(body)));
  });
  server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
  process.on('disconnect', () => process.exit());
}

/** The median ratio of rounds in which the two take turns. */
async function ratio(
  ours: () => unknown,
  theirs: () => unknown,
  rounds: number,
  calls: number,
): Promise<string> {
  const time = async (work: () => unknown): Promise<number> => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) await work();
    return performance.now() - start;
  };
  const ratios: number[] = [];
  for (let round = 0; round < rounds; round++) ratios.push((await time(ours)) / (await time(theirs)));
  return `${(ratios.sort((a, b) => a - b)[rounds >> 1] ?? NaN).toFixed(2)}×`;
}

/** The demo's actions with handlers that do nothing, because its own write to a file. */
async function warm(origin: string): Promise<string> {
  const mock = new MockTypesafeClient(READING);
  const demo = await createDispatcher({ configFile: join(ROOT, 'application.properties'), client: mock });
  await demo.interpret(SENTENCE);
  const actions = await demo.actions();
  await demo.close();

  const registry = new ActionRegistry();
  for (const { name, description, parameters } of actions) {
    const specs = parameters.map(({ constants, ...spec }) => ({
      ...spec,
      ...(constants[0] && { values: constants }),
    }));
    registry.define({ name, description, arguments: specs as ArgumentSpec[] }, () => undefined);
  }
  const dispatcher = await createDispatcher({
    registry,
    properties: {
      'typesafe.routing.allowed-actions': actions.map(({ name }) => name),
      'typesafe.endpoint': `${origin}/v1/systemone`,
      'typesafe.api-key': 'none',
      'typesafe.cache.provider': 'none',
    },
  });
  const sdk = new TypeSafeClient({ apiKey: 'none', baseURL: origin });
  const request = mock.requests[0] as Parameters<typeof sdk.systemOne>[0];
  const { status } = await dispatcher.dispatch(SENTENCE);
  if (status !== 'EXECUTED') throw new Error(`The sentence gave ${status}.`);
  const result = await ratio(
    () => dispatcher.dispatch(SENTENCE),
    () => sdk.systemOne(request),
    41,
    100,
  );
  await dispatcher.close();
  return result;
}

function command(origin: string, ...words: string[]): string[] {
  const main = "require('./dist/cli/main.js').main()";
  return [
    '-e',
    main,
    'dispatcher',
    '-Dtypesafe.provider=jev',
    `-Dtypesafe.endpoint=${origin}/v1/systemone`,
    ...words,
  ];
}

function cold(origin: string): Promise<string> {
  const node = (args: string[]) => (): unknown =>
    execFileSync(process.execPath, args, { cwd: ROOT, env: ENVIRONMENT });
  return ratio(node(command(origin, 'semantic', '--dry-run', '--input', SENTENCE)), node(['-e', '0']), 11, 1);
}

async function resident(origin: string): Promise<string> {
  const args = command(origin, 'start', '--server-port', '0');
  const server = spawn(process.execPath, args, {
    cwd: ROOT,
    env: ENVIRONMENT,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const { url } = JSON.parse(String(await once(server.stdout, 'data'))) as { url: string };
    for (let sent = 0; sent < SERVER_REQUESTS; sent++) {
      const body = JSON.stringify({ input: `${SENTENCE} number ${sent}` });
      const response = await fetch(new URL('/semantic', url), {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      });
      const answer = await response.text();
      if (!answer.includes('NO_MATCH')) throw new Error(`The server answered ${answer}`);
    }
    const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)]));
    return `${Math.round(kilobytes / 1024)} MB`;
  } finally {
    server.kill();
  }
}

async function main(server: ChildProcess): Promise<void> {
  const origin = `http://127.0.0.1:${String(await once(server, 'message').then(([port]) => port as number))}`;
  console.log(`A whole dispatch, beside the SDK only sending its request: ${await warm(origin)}`);
  console.log(`A cold semantic command, beside node -e 0: ${await cold(origin)}`);
  console.log(
    `A server's resident memory after ${SERVER_REQUESTS} distinct sentences: ${await resident(origin)}`,
  );
}

if (process.send) {
  serve();
} else {
  const server = fork(join(ROOT, 'bin/run-ts.js'), [__filename]);
  void main(server).finally(() => server.disconnect());
}
