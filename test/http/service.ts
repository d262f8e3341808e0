import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

import { SignJWT } from 'jose';
import { ActionRegistry, createDispatcher, type DispatcherOptions } from 'tinystruct-typesafe';
import { type ServerOptions, startServer } from 'tinystruct-typesafe/http';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

export const SECRET = 'a secret of more than thirty-two bytes';
export const WITH_TOKENS = { 'jwt.secret': SECRET };

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function afterTest(cleanUp: () => unknown) {
  cleanUps.push(cleanUp);
}

/** A dispatcher over a few actions that note each run. `extend` adds more, which are allowlisted unless they have a mode. */
export async function office({
  properties,
  extend,
  ...options
}: DispatcherOptions & { extend?: (registry: ActionRegistry) => unknown } = {}) {
  const ran: string[] = [];
  const logged: string[] = [];
  const note = (args: object, { action, principal }: { action: string; principal?: string }) => {
    ran.push([action, ...Object.values(args)].join(' '));
    return { by: principal };
  };
  const name = { key: 'name', description: 'The name.' };
  const role = { key: 'role', description: 'The role.', type: 'enum', values: ['ADMIN', 'VIEWER'] } as const;
  const registry = new ActionRegistry()
    .define({ name: 'create-user', description: 'Create a user.', arguments: [name, role] }, note)
    .define(
      { name: 'delete-user', description: 'Delete a user.', arguments: [name], effect: 'destructive' },
      note,
    )
    .define({ name: 'find-user', description: 'Find a user.', arguments: [name], effect: 'read' }, note);
  extend?.(registry);
  const allowed = registry.list().flatMap((action) => (action.mode === 'DEFAULT' ? action.name : []));
  registry.define({ name: 'wipe', description: 'Erase everything.' }, note);

  const client = new MockTypesafeClient()
    .on('add admin Ada', { action: 'create-user', arguments: { name: 'Ada', role: 'ADMIN' } })
    .on('add admin 张三', { action: 'create-user', arguments: { name: '张三', role: 'ADMIN' } })
    .on('delete Bob', { action: 'delete-user', arguments: { name: 'Bob' } })
    .on('maybe Bob', { action: 'find-user', arguments: { name: 'Bob' }, probability: 0.6 });
  const log = (line: string) => void logged.push(line);
  const dispatcher = await createDispatcher({
    registry,
    client,
    logger: { debug: log, info: log, warn: log, error: log },
    properties: {
      'typesafe.routing.allowed-actions': allowed,
      'typesafe.confirmation.service': 'workflow',
      ...properties,
    },
    ...options,
  });
  afterTest(() => dispatcher.close());
  return { dispatcher, ran, logged, model: client };
}

/** The office on a free port. */
export async function serve(options: Parameters<typeof office>[0] = {}, serverOptions: ServerOptions = {}) {
  const parts = await office(options);
  const server = await startServer(parts.dispatcher, { port: 0, ...serverOptions });
  afterTest(() => server.close());
  return { ...parts, server, ...visitor(server.url) };
}

/** A host's own server on a free port. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  afterTest(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

type Headers = Record<string, string>;

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  json: ReturnType<typeof JSON.parse>;
}

/** A client that keeps its cookie. Unlike fetch, it sends any header that it is given, and no other. */
export function visitor(url: string, always: Headers = {}) {
  const jar: Headers = {};
  const send = (method: string, path: string, body?: unknown, headers: Headers = {}) =>
    new Promise<Answer>((resolve, reject) => {
      const isRaw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
      const type = isRaw ? {} : { 'content-type': 'application/json' };
      const { hostname, port, pathname } = new URL(url);
      const target = { hostname, port, method, path: pathname.replace(/\/$/, '') + path, agent: false };
      const outgoing = request(
        { ...target, headers: { ...type, ...jar, ...always, ...headers } },
        async (reply) => {
          const text = Buffer.concat(await reply.toArray()).toString();
          const cookie = reply.headers['set-cookie']?.at(-1)?.split(';')[0];
          if (cookie) jar.cookie = cookie;
          const json = text && reply.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
          resolve({ status: reply.statusCode ?? 0, headers: reply.headers, text, json });
        },
      );
      outgoing.on('error', reject).end(isRaw ? body : JSON.stringify(body));
    });
  return {
    url,
    jar,
    send,
    get: (path: string, headers?: Headers) => send('GET', path, undefined, headers),
    post: (path: string, body?: unknown, headers?: Headers) => send('POST', path, body, headers),
    say: (input: string, headers?: Headers) => send('POST', '/semantic', { input }, headers),
  };
}

export async function bearer(claims: Record<string, unknown>, secret = SECRET) {
  const token = await new SignJWT({ exp: Date.now() / 1000 + 3600, ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from(secret));
  return { authorization: `Bearer ${token}` };
}

export const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
export const JSON_TYPE = { 'content-type': 'application/json' };

export function error(status: number, code: string, message: RegExp = /./) {
  return { status, json: { status: 'ERROR', code, message: expect.stringMatching(message) } };
}
