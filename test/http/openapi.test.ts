import Ajv from 'ajv/dist/2020';
import type { ActionRegistry } from 'tinystruct-typesafe';
import { z } from 'zod';

import { type Answer, serve } from './service';

const id = { key: 'id', description: 'The id.', type: 'integer', min: 1 } as const;
const since = { key: 'since', description: 'The first day.', type: 'date', optional: true } as const;

function extend(registry: ActionRegistry) {
  registry
    .define(
      {
        name: 'user/{id}/posts',
        description: 'Posts.',
        arguments: [id, since],
        mode: 'HTTP_GET',
        effect: 'read',
      },
      () => [],
    )
    .define({ name: 'vacuum', description: 'Tidy.', mode: 'CLI' }, () => undefined);
}

test('real replies fit their description, and every fixed path is real', async () => {
  const { get, post, say } = await serve({
    extend,
    properties: { 'typesafe.workflow.keep-completed': true },
  });
  const { paths, components } = (await get('/openapi.json')).json;
  const ajv = new Ajv({ strict: false });
  const seen = new Set<string>();
  const check = (method: string, path: string, { status, json, text, headers }: Answer) => {
    const { responses } = paths[path][method];
    const { content } = responses[status] ?? responses[`${String(status)[0]}XX`] ?? responses.default;
    const { schema } = content[headers['content-type']!.split(';')[0]!];
    ajv.validate({ ...schema, components }, json ?? text);
    expect([path, status === 404, ajv.errors]).toEqual([path, false, null]);
    seen.add(path);
    return json;
  };

  for (const input of ['add admin Ada', 'maybe Bob', 'hello', ' ', 'x'.repeat(2001)]) {
    check('post', '/semantic', await say(input));
    check('post', '/semantic', await post('/semantic', { input, dryRun: true }));
    check('post', '/semantic/propose', await post('/semantic/propose', { input }));
    check('post', '/semantic/converse', await post('/semantic/converse', { conversationId: 'c', input }));
  }
  check(
    'post',
    '/semantic/call',
    await post('/semantic/call', { action: 'create-user', arguments: { role: 'KING' } }),
  );
  for (const verb of ['confirm', 'reject', 'amend']) {
    const { pendingId } = check('post', '/semantic', await say('delete Bob'));
    check('post', `/semantic/${verb}/{id}`, await post(`/semantic/${verb}/${pendingId}`, { arguments: {} }));
    check('get', '/semantic/status/{id}', await get(`/semantic/status/${pendingId}`));
  }
  const fixed = Object.keys(paths).filter((path) => !path.startsWith('/actions/'));
  for (const path of fixed.filter((candidate) => paths[candidate].get && !seen.has(candidate)))
    check('get', path, await get(path));
  expect([...seen].sort()).toEqual(fixed.sort());
});

test('each action that the caller can reach is an operation, and no other', async () => {
  const { get } = await serve({ extend, authorize: ({ effect }) => effect !== 'destructive' });
  const { paths } = (await get('/openapi.json')).json;
  const operations = Object.keys(paths).flatMap((path) =>
    path.startsWith('/actions/') ? `${Object.keys(paths[path])} ${path}` : [],
  );
  expect(operations.sort()).toEqual([
    'get /actions/user/{id}/posts',
    'post /actions/create-user',
    'post /actions/find-user',
  ]);

  expect(paths['/actions/create-user'].post.requestBody.content['application/json'].schema).toMatchObject({
    properties: { name: { type: 'string' }, role: { enum: ['ADMIN', 'VIEWER'] } },
    required: ['name', 'role'],
  });
  expect(paths['/actions/user/{id}/posts'].get.parameters).toMatchObject([
    { name: 'id', in: 'path', required: true, schema: { type: 'integer', minimum: 1 } },
    { name: 'since', in: 'query', required: false },
  ]);
});

test('a nested input is described as the route takes it', async () => {
  const input = z.object({
    address: z.object({ city: z.string() }),
    lines: z.array(z.object({ sku: z.string() })),
    tags: z.array(z.int()).optional(),
  });
  const spec = { description: 'Orders.', input, effect: 'read' } as const;
  const { get, post } = await serve({
    extend: (registry) =>
      registry
        .define({ ...spec, name: 'order' }, (args) => args)
        .define({ ...spec, name: 'quote', mode: 'HTTP_GET' }, (args) => args),
  });
  const { paths } = (await get('/openapi.json')).json;
  const body = { address: { city: 'Leeds' }, lines: [{ sku: 'a' }], tags: [1, 2] };
  const fits = new Ajv().compile(paths['/actions/order'].post.requestBody.content['application/json'].schema);

  expect([fits(body), fits({ ...body, address: {} })]).toEqual([true, false]);
  expect((await post('/actions/order', body)).json.result).toEqual(body);
  expect(paths['/actions/quote'].get.parameters).toMatchObject([
    { name: 'address.city', required: true },
    { name: 'lines', content: { 'application/json': { schema: { type: 'array' } } } },
    { name: 'tags', schema: { type: 'array' } },
  ]);
  const query = `address.city=Leeds&tags=1&tags=2&lines=${encodeURIComponent(JSON.stringify(body.lines))}`;
  expect((await get(`/actions/quote?${query}`)).json.result).toEqual(body);
});
