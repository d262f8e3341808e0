import { serveMcpStdio } from 'tinystruct-typesafe/mcp';

import { serve } from '../http/service';

jest.mock('@modelcontextprotocol/node', () => mockAbsent('@modelcontextprotocol/node'));
jest.mock('@modelcontextprotocol/server/stdio', () => mockAbsent('@modelcontextprotocol/server/stdio'));

function mockAbsent(name: string) {
  throw Object.assign(new Error(`Cannot find module '${name}'`), { code: 'MODULE_NOT_FOUND' });
}

test('without the SDK the server works, and MCP says what to install', async () => {
  const { dispatcher, post, say } = await serve();
  const missing = {
    code: 'MISSING_DEPENDENCY',
    message: expect.stringContaining('npm install @modelcontextprotocol/server'),
  };

  expect((await say('add admin Ada')).status).toBe(200);
  expect(await post('/mcp', {})).toMatchObject({ status: 501, json: missing });
  await expect(serveMcpStdio(dispatcher)).rejects.toMatchObject(missing);
});
