import { PassThrough } from 'node:stream';

import {
  Client,
  type ElicitResult,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Dispatcher } from 'tinystruct-typesafe';
import { serveMcpStdio } from 'tinystruct-typesafe/mcp';

import { ann, closeAfterTest } from '../tools/office';

export const CURRENT = '2026-07-28';
export const PREVIOUS = '2025-11-25';
export const YES: ElicitResult = { action: 'accept', content: { confirm: true } };

export type Person = (question: string) => ElicitResult | Promise<ElicitResult>;

/** The official client. With a person it declares elicitation, and puts each question to them. */
export async function connect(transport: Transport, revision: string, person?: Person) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: person ? { elicitation: {} } : {},
      versionNegotiation: { mode: revision === CURRENT ? { pin: CURRENT } : 'legacy' },
    },
  );
  if (person) client.setRequestHandler('elicitation/create', ({ params }) => person(params.message));
  await client.connect(transport);
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  closeAfterTest(client);

  const call = async (name: string, args?: Record<string, unknown>) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args });
    expect(content).toEqual([{ type: 'text', text: JSON.stringify(structuredContent) }]);
    return { isError, ...(structuredContent as { status: string; pendingId: string; message: string }) };
  };
  return { client, call };
}

/** Lines of JSON are the same in both directions, so the server's transport also serves as the client's. */
export function overPipes(serve: (pipes: { stdin: PassThrough; stdout: PassThrough }) => Promise<unknown>) {
  const pipes = { stdin: new PassThrough(), stdout: new PassThrough() };
  const served = serve(pipes);
  closeAfterTest({ close: () => (pipes.stdin.end(), served) });
  return new StdioServerTransport(pipes.stdout, pipes.stdin);
}

export function overStdio(dispatcher: Dispatcher) {
  return overPipes((pipes) => serveMcpStdio(dispatcher, { caller: ann, ...pipes }));
}

export function overHttp(url: string, headers: Record<string, string> = {}) {
  return new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } });
}
