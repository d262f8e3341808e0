import 'reflect-metadata';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { FakeListChatModel } from '@langchain/core/utils/testing';
import { Type } from 'class-transformer';
import { IsDate, IsInt, IsOptional, IsString, Min, ValidateNested } from 'class-validator';
import OpenAI from 'openai';
import * as lib from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';
import { z } from 'zod';
import { folderWith, runCli } from '../support/cli';
import { booking, listOf } from './schemas';

const loft = { room: 'Loft', seats: 4 };
const LOFT = JSON.stringify(loft);
async function all(stream: AsyncIterable<unknown>) {
  const seen = [];
  for await (const element of stream) seen.push(element);
  return seen;
}

test('a reprompt pins the last reply and names only the failing path', () => {
  const bad = '{"room": "Loft", "seats": "many"}';
  const transport = scriptedTransport([bad, LOFT]);
  expect(lib.extractSync(booking, 'text', { transport }).value).toEqual(loft);
  const [, pinned, request] = transport.requests[1].messages;
  expect(pinned).toEqual({ role: 'assistant', content: bad });
  expect(request.content).toMatch(/\$\.seats: expected an integer/);
  expect(request.content).not.toMatch(/room/);
});

test.each([
  ['EXTRACTION_TRUNCATED', { text: LOFT, stop: 'truncated' as const }, 3],
  ['EXTRACTION_REFUSED', { text: LOFT, stop: 'refused' as const }, 1],
  ['EXTRACTION_INVALID', '{}', 3],
  ['EXTRACTION_BUDGET', { text: '{}', usage: { inputTokens: 5, outputTokens: 1 } }, 2],
  ['UPSTREAM_UNAVAILABLE', new Error('down'), 1],
])('%s comes with its report', async (code, reply, length) => {
  const transport = scriptedTransport([reply, reply, reply]);
  await expect(lib.extract(booking, 'text', { transport, tokenBudget: 10 })).rejects.toMatchObject({
    code,
    report: { attempts: { length } },
  });
});

test('an abort ends the wait for a transport that ignores it', async () => {
  const controller = new AbortController();
  const transport = { ...scriptedTransport([]), send: () => new Promise<never>(() => controller.abort()) };
  await expect(lib.extract(booking, 'text', { transport, signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  });
});

test("Zod's async refinements and the user's validators both report paths", async () => {
  const schema = z.object({
    room: z.string().refine(async (room) => room !== 'Hall', 'taken'),
    seats: z.int(),
  });
  expect(await lib.decodeReply(schema, '{"room": "Hall", "seats": "1"}')).toMatchObject({
    errors: [{ path: '$.room', message: 'taken' }],
  });
  const validators = [() => ({ path: 'seats', message: 'too few' })];
  expect(await lib.decodeReply(schema, LOFT, { validators })).toMatchObject({
    errors: [{ path: '$.seats' }],
  });
});

test('classes give nested instances, unions included', async () => {
  class Desk {
    @IsInt() @Min(1) seats!: number;
  }
  class Hall {
    @IsString() name!: string;
  }
  const subTypes = [
    { name: 'desk', value: Desk },
    { name: 'hall', value: Hall },
  ];
  class Plan {
    @IsOptional() @IsDate() @Type(() => Date) day?: Date;
    @ValidateNested({ each: true })
    @Type(() => Object, { discriminator: { property: 'kind', subTypes } })
    places!: object[];
  }
  const decoded = await lib.decodeReply(
    Plan,
    '{day: "2031-03-01", places: [{seats: "2"}, {kind: "Hall", name: "A"}]}',
  );
  expect(decoded).toMatchObject({
    value: { day: new Date('2031-03-01'), places: [expect.any(Desk), expect.any(Hall)] },
  });
  expect((await lib.decodeReply(Plan, '{day: "2031-02-30", places: []}')).ok).toBe(false);
});

test('a keyword that cannot be enforced is an error', () =>
  expect(lib.decodeReply({ unevaluatedItems: false }, '[]')).rejects.toMatchObject({
    code: 'INVALID_SCHEMA',
  }));

test('a stream previews aligned values, without the reasoning or the envelope', async () => {
  const reply = `<think>{"room": "x"}</think>{"value": [{"Room": "Lo", "seats": "4"}]}`;
  const transport = scriptedTransport([reply], {
    chunkSize: 1,
    capabilities: { mode: 'native', dialect: 'openai' },
  });
  const whole = [{ room: 'Lo', seats: 4 }];
  expect(await all(lib.extractStream(listOf(booking), 'text', { transport }))).toEqual([
    [{ room: 'L' }],
    [{ room: 'Lo' }],
    whole,
    whole,
  ]);
});

test('a golden set gives rates and differences', async () => {
  const cases = [loft, { ...loft, seats: 5 }].map((expected) => ({ input: 'text', expected }));
  const summary = await lib.runGoldenSet(booking, cases as never, {
    transport: scriptedTransport([LOFT, 'no', `Here: ${LOFT}`]),
  });
  expect(summary).toMatchObject({ successRate: 1, matchRate: 0.5, repairRate: 0.5, retriesPerCase: 0.5 });
  expect(summary.cases[1].differences).toEqual([{ path: '$.seats', expected: 5, actual: 4 }]);
});

test('a LangChain model answers whole and streamed', async () => {
  const transport = lib.langChainTransport(new FakeListChatModel({ responses: [LOFT] }));
  expect(await lib.extract(booking, 'text', { transport })).toEqual(loft);
  expect((await all(lib.extractStream(booking, 'text', { transport }))).at(-1)).toEqual(loft);
});

describe('against a stand-in server', () => {
  const seen: object[] = [];
  const whole = {
    choices: [{ message: { content: LOFT }, finish_reason: 'stop' }],
    content: [{ type: 'text', text: LOFT }],
    stop_reason: 'end_turn',
  };
  const event = {
    choices: [{ delta: { content: LOFT }, finish_reason: 'stop' }],
    delta: { text: LOFT, stop_reason: 'end_turn' },
  };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    seen.push({
      url: request.url,
      key: request.headers.authorization,
      version: request.headers['anthropic-version'],
      body,
    });
    response.writeHead(200, {
      'content-type': body.stream ? 'text/event-stream' : 'application/json',
      connection: 'close',
    });
    response.end(body.stream ? `data: ${JSON.stringify(event)}\n\n` : JSON.stringify(whole));
  });
  const url = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  beforeAll(() => new Promise<void>((done) => server.listen(0, '127.0.0.1', done)));
  afterAll(() => void server.close());

  test.each(['openai', 'anthropic'] as const)("requests to %s equal its SDK's", async (provider) => {
    const transport = lib.transportFromSettings({ provider, model: 'm', apiKey: 'k', baseUrl: url() });
    expect((await all(lib.extractStream(booking, 'text', { transport }))).at(-1)).toEqual(loft);
    await transport.send({
      system: 's',
      messages: [{ role: 'user', content: 'u' }],
      format: { mode: 'native', schema: booking as never },
      maxTokens: 9,
    });
    const user = { role: 'user', content: 'u' } as const;
    if (provider === 'openai') {
      await new OpenAI({ apiKey: 'k', baseURL: `${url()}/v1` }).chat.completions.create({
        model: 'm',
        messages: [{ role: 'system', content: 's' }, user],
        max_completion_tokens: 9,
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'result', strict: true, schema: booking },
        },
      });
    } else {
      await new Anthropic({ apiKey: 'k', authToken: null, baseURL: url() }).messages.create({
        model: 'm',
        system: 's',
        messages: [user],
        max_tokens: 9,
        output_config: { format: { type: 'json_schema', schema: booking } },
      });
    }
    expect(seen.at(-2)).toEqual(seen.at(-1));
  });

  test('the command extracts from stdin, and decodes a saved reply', async () => {
    const settings = `typesafe.llm.provider=ollama\ntypesafe.llm.model=m\ntypesafe.llm.base-url=${url()}`;
    const folder = folderWith({
      'a.properties': settings,
      's.json': `\uFEFF${JSON.stringify(booking)}`,
      'cut.txt': LOFT.slice(0, -1),
    });
    const command = ['--config', join(folder, 'a.properties'), 'extract', '--schema', join(folder, 's.json')];
    expect((await runCli(command, { stdin: 'text' })).json).toEqual(loft);
    expect((await runCli([...command, '--reply', '-'], { stdin: `Here: ${LOFT}` })).json).toEqual(loft);
    expect(await runCli([...command, '--reply', join(folder, 'cut.txt')])).toMatchObject({
      status: 1,
      json: { code: 'EXTRACTION_INVALID' },
    });
  });
});
