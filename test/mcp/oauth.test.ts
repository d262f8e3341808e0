import { text } from 'node:stream/consumers';

import { ClientCredentialsProvider, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import express from 'express';
import { createHttpHandler } from 'tinystruct-typesafe/http';

import { bearer, error, listen, office, serve, visitor, WITH_TOKENS } from '../http/service';
import { connect, CURRENT, PREVIOUS } from './clients';

const METADATA = '/.well-known/oauth-protected-resource';

/** An authorization server that issues a token for whichever resource and scope are asked for. */
async function identityProvider() {
  const issuer: string = await listen(async (request, response) => {
    const asked = new URLSearchParams(await text(request));
    const { authorization } = await bearer({
      sub: 'ann',
      iss: issuer,
      aud: asked.get('resource'),
      scope: asked.get('scope'),
    });
    const metadata = {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      response_types_supported: ['code'],
    };
    const token = { access_token: authorization.split(' ')[1], token_type: 'Bearer' };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(request.url === '/token' ? token : metadata));
  });
  return issuer;
}

test.each([
  [CURRENT, ''],
  [PREVIOUS, '/ops'],
])('the official client finds where to sign in, under %s at "%s"', async (revision, prefix) => {
  const [issuer, app] = [await identityProvider(), express()];
  const resource = `${await listen(app)}${prefix}/mcp`;
  const properties = { ...WITH_TOKENS, 'jwt.issuer': issuer, 'jwt.agent-audience': resource };
  app.use(prefix || '/', createHttpHandler((await office({ properties })).dispatcher));

  const authProvider = new ClientCredentialsProvider({
    clientId: 'agent',
    clientSecret: 'made up',
    expectedIssuer: issuer,
  });
  const { call } = await connect(
    new StreamableHTTPClientTransport(new URL(resource), { authProvider }),
    revision,
  );
  expect(await call('find-user', { name: 'Bob' })).toMatchObject({ result: { by: 'jwt:ann' } });
});

test('every refusal at /mcp points to the metadata, under the name that the client used', async () => {
  const iss = 'https://id.example.com';
  const { url } = await serve({
    properties: { ...WITH_TOKENS, 'jwt.issuer': iss, 'typesafe.http.allowed-hosts': 'ops.example.com' },
  });
  const { get, post } = visitor(url, { host: 'ops.example.com', 'x-forwarded-proto': 'https' });
  const challengeTo = async (headers = {}) => (await post('/mcp', {}, headers)).headers['www-authenticate'];
  const pointer = `scope="mcp", resource_metadata="https://ops.example.com${METADATA}/mcp"`;

  expect(await challengeTo()).toBe(`Bearer ${pointer}`);
  expect(await challengeTo(await bearer({ sub: 'ann', iss, exp: 1 }))).toBe(
    `Bearer error="invalid_token", ${pointer}`,
  );
  expect(await challengeTo(await bearer({ sub: 'ann', iss }))).toBe(
    `Bearer error="insufficient_scope", ${pointer}`,
  );
  for (const path of [METADATA, `${METADATA}/mcp`])
    expect((await get(path)).json).toEqual({
      resource: 'https://ops.example.com/mcp',
      authorization_servers: [iss],
      scopes_supported: ['mcp'],
      bearer_methods_supported: ['header'],
    });
});

test('with no identity provider there is nothing to point to', async () => {
  const { get, post } = await serve({ properties: WITH_TOKENS });
  expect((await post('/mcp', {})).headers['www-authenticate']).toBe('Bearer scope="mcp"');
  expect(await get(`${METADATA}/mcp`)).toMatchObject(error(404, 'NOT_FOUND', /jwt.issuer/));
});
