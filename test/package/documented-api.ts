/**
 * A program written from the manual, which is compiled and never run. It must keep compiling against every later
 * release. Add to it as the manual grows; changing a line breaks users, and needs a step in CHANGELOG.md.
 */
import { createServer } from 'node:http';

import { Controller, Module } from '@nestjs/common';
import {
  Action,
  ActionRegistry,
  Argument,
  type Authorize,
  createDispatcher,
  currentCall,
  type DateRange,
  type Dispatcher,
  DispatcherError,
  type Engine,
  isDispatcherError,
  loadSettings,
  type Lookup,
  type Money,
  type Result,
  type SetupContext,
  type SetupResult,
  type Store,
  type SystemOneClient,
  TypesafeClient,
} from 'tinystruct-typesafe';
import {
  anthropicTransport,
  createSession,
  decodeReply,
  decodeValue,
  diffValues,
  extract,
  ExtractionError,
  extractStream,
  extractSync,
  extractWithReport,
  langChainTransport,
  lowerSchema,
  ollamaTransport,
  openAiTransport,
  renderSchema,
  runGoldenSet,
} from 'tinystruct-typesafe/extract';
import { createHttpHandler, type PrincipalResolver, startServer } from 'tinystruct-typesafe/http';
import { serveMcpStdio } from 'tinystruct-typesafe/mcp';
import { DISPATCHER, InjectDispatcher, TypesafeModule } from 'tinystruct-typesafe/nest';
import { MockTypesafeClient, scriptedTransport } from 'tinystruct-typesafe/testing';
import { anthropicTools, openAiResponsesTools, openAiTools } from 'tinystruct-typesafe/tools';

/** Compiles only if the value has at least this shape. */
declare function has<Shape>(value: Shape): void;

// docs/actions.md. test/actions/compile-time.test.ts has what must not compile.

enum Role {
  ADMIN = 'ADMIN',
  VIEWER = 'VIEWER',
}
const about = { name: 'a', description: 'd' } as const;
const key = { key: 'k', description: 'd' } as const;

class Invitation {
  @Argument({ ...key, format: 'email', pattern: /.+/, maxLength: 80 }) k!: string;
}

class Users {
  @Action({ ...about, examples: ['e'], effect: 'destructive', mode: 'HTTP_POST' })
  every(
    @Argument(key) _text: string,
    @Argument({ ...key, type: 'number', min: 0, max: 1 }) _number: number,
    @Argument({ ...key, type: 'date' }) _date: Date,
    @Argument({ ...key, type: 'enum', values: Role }) _role: Role,
    @Argument({ ...key, type: 'enum', values: async () => [{ name: 'n', value: 7 }] }) _project: number,
    @Argument({ ...key, type: 'enum-set', values: Role }) _set: Set<Role>,
    @Argument({ ...key, type: 'enum-list', values: Role }) _list: Role[],
    @Argument({ ...key, type: 'boolean', optional: true }) _flag?: boolean,
  ) {
    has<{ principal?: string; pendingId?: string } | undefined>(currentCall());
  }

  @Action({ ...about, effect: 'read', arguments: [{ ...key, type: 'integer' }] })
  inOrder(_id: number) {}

  @Action({ ...about, effect: 'write', input: Invitation })
  invite(_invitation: Invitation) {}
}

const registry = new ActionRegistry()
  .register(new Users())
  .register(Users)
  .register(Users, async (_call) => new Users())
  .define(
    {
      ...about,
      arguments: [
        {
          ...key,
          key: 'level',
          type: 'enum',
          values: [{ name: 'LOW', description: 'd', synonyms: ['s'], value: 1 }],
        },
      ],
    },
    (args, call) => has<[{ level: number }, { principal?: string }]>([args, call]),
  );

const lookup = ((text, { signal }) => [
  { name: text, value: 7, description: String(signal) },
]) satisfies Lookup;
registry.define(
  {
    ...about,
    arguments: [
      { ...key, key: 'customer', lookup },
      { ...key, key: 'notes', many: true, multiline: true },
    ],
    input: Invitation,
    fields: { k: { description: 'd' } },
  },
  (args) => has<{ customer: number; notes: string[]; k: string }>(args),
);

// docs/dispatcher.md, confirmation.md, metrics.md and commands.md

const authorize: Authorize = ({ action, effect, caller, args }) =>
  action === 'a' || effect === 'read' || (caller.context?.role === 'manager' && Number(args?.amount) <= 500);

export async function setup({ registry, settings }: SetupContext): Promise<SetupResult> {
  has<[ActionRegistry, string | undefined]>([registry, settings.get('my.key')]);
  return { authorize, close: () => undefined };
}

export async function options(engine: Engine, store: Store, client: SystemOneClient) {
  const sources = { configFile: 'application.properties', properties: { 'typesafe.provider': 'auto' } };
  await createDispatcher({ ...sources, registry, authorize, engine, store, logger: console, preload: false });
  await createDispatcher({ settings: loadSettings(sources), client });
  has<new (...options: never[]) => SystemOneClient>(TypesafeClient);
}

export async function calls(dispatcher: Dispatcher, signal: AbortSignal) {
  const ann = { principal: 'ann', context: { role: 'ops' }, mode: 'CLI' } as const;
  const result = await dispatcher.dispatch('s', {
    ...ann,
    agent: true,
    hold: true,
    actions: ['a'],
    now: new Date(),
    idempotencyKey: 'k',
    signal,
  });
  has<Result[]>([
    result,
    await dispatcher.call('a', { k: 1 }, ann),
    await dispatcher.callPath('a/1', { k: 'v' }, ann),
  ]);

  type Read = { action: string; arguments: object; confidence?: number; model?: string };
  type Ranking = readonly { action: string; probability: number }[];
  if (result.status === 'EXECUTED') has<Read & { resultError?: string }>(result);
  if (result.status === 'EXECUTED') has<unknown>(result.result);
  if (result.status === 'NEEDS_CONFIRMATION') has<Read & { pendingId: string; expiresAt: number }>(result);
  if (result.status === 'REJECTED') {
    const { code, reason, action, arguments: values, confidence, ranking, missing, problems } = result;
    has<[string, string, string?, object?, number?, Ranking?]>([
      code,
      reason,
      action,
      values,
      confidence,
      ranking,
    ]);
    has<[(readonly string[])?, (readonly { key?: string; message: string }[])?]>([missing, problems]);
    has<(typeof code)[]>([
      'NO_MATCH',
      'NOT_A_REQUEST',
      'MULTIPLE_REQUESTS',
      'MISSING_ARGUMENT',
      'INVALID_ARGUMENT',
      'AMBIGUOUS_INTENT',
      'FORBIDDEN',
      'CONFIRMATION_UNAVAILABLE',
      'INPUT_TOO_LONG',
    ]);
  }

  const interpretation = await dispatcher.interpret('s', ann);
  has<{
    decision: 'EXECUTE' | 'CONFIRM' | 'REJECT';
    action: string | null;
    arguments: object;
    confidence: number;
    ranking: Ranking;
    thresholds: object;
    judgements: readonly { probability: number; span?: { text: string; start: number; end: number } }[];
  }>(interpretation);
  has<{ interpretation: typeof interpretation; result: Result }>(await dispatcher.propose('s', ann));
  has<(readonly { name: string }[])[]>([await dispatcher.actions(ann), await dispatcher.routes(ann)]);

  has<{ status: string }>(await dispatcher.confirm('id', ann));
  has<{ status: 'CANCELLED' }>(await dispatcher.reject('id', ann));
  const { pending } = await dispatcher.pending(ann);
  has<readonly { pendingId: string; arguments: object; expired: boolean; state: string }[]>(pending);
  for (const call of (await dispatcher.history(ann)).history) {
    has<{ principal: string; createdAt: number; action: string; outcome: string; finishedAt: number }>(call);
    has<unknown[]>([call.agent, call.mode, call.input, call.arguments, call.confidence, call.model]);
    has<unknown[]>([call.decidedBy, call.decidedByAgent, call.decidedAt, call.error]);
  }

  const audit = await dispatcher.audit({ since: new Date(), action: 'a', principal: 'p', limit: 1 }, ann);
  has<{ events: readonly { id: string; type: string; at: number }[]; cursor?: string }>(audit);
  has<{ decision: string }>(await dispatcher.interpretPath('close-ticket', { id: '42' }, ann));

  const metrics = await dispatcher.metrics();
  has<Record<'requests' | 'heldCalls', { total: number; failed: number }>>(metrics);
  type Outcomes =
    'executed' | 'needsConfirmation' | 'rejected' | 'ambiguous' | 'totalRoutings' | 'actionFailures';
  type Decisions = 'confirmed' | 'userRejections' | 'expired' | 'wrongPrincipal' | 'conflicts';
  type Upstream =
    `upstream${'Calls' | 'Failures'}` | `cache${'Hits' | 'Misses'}` | `${'in' | 'out'}putTokens`;
  has<Record<Outcomes | Decisions | Upstream | 'avgLatencyMs', number>>(metrics);
  has<{ latency: { count: number; sumMs: number; buckets: object }; confidence: object; actions: object }>(
    metrics,
  );
  has<Promise<void>[]>([dispatcher.ping(), dispatcher.close()]);
}

export function failures(error: unknown) {
  if (error instanceof DispatcherError) has<Error & { code: string }>(error);
  if (isDispatcherError(error)) has<DispatcherError>(error);
  has<Parameters<typeof isDispatcherError>[1][]>([
    'INVALID_DECLARATION',
    'INVALID_SETTINGS',
    'INVALID_USAGE',
    'INVALID_INPUT',
    'MISSING_API_KEY',
    'MISSING_DEPENDENCY',
    'MODULE_LOAD_FAILED',
    'UNKNOWN_ACTION',
    'ENCODER_UNAVAILABLE',
    'PENDING_NOT_FOUND',
    'PENDING_EXPIRED',
    'PENDING_CONFLICT',
    'WRONG_PRINCIPAL',
    'NO_LONGER_ALLOWED',
    'FORBIDDEN',
    'CONFIRMATION_UNAVAILABLE',
    'STORE_UNAVAILABLE',
    'RECORD_UNREADABLE',
    'LIMIT_EXCEEDED',
    'ACTION_FAILED',
    'CHOICES_FAILED',
    'ABORTED',
    'INVALID_SCHEMA',
    'EXTRACTION_INVALID',
    'EXTRACTION_TRUNCATED',
    'EXTRACTION_REFUSED',
    'EXTRACTION_BUDGET',
  ]);
  if (error instanceof ExtractionError) has<{ code: string; report: { attempts: readonly object[] } }>(error);
}

// docs/jev.md

export const mock: SystemOneClient & { requests: readonly object[] } = new MockTypesafeClient({
  action: null,
})
  .on('s', {
    action: 'a',
    arguments: { k: 'v', n: 1, b: true, set: ['ADMIN'] },
    probability: 0.6,
    probabilities: { k: 0.9 },
    unhonoured: 'for Larkfield',
  })
  .on(/s/, { action: 'a', gates: { fits: 1, request: 1, single: 1 }, answers: {} })
  .on('down', new Error())
  .on(/./, (_sentence) => ({ action: null }));

// docs/http.md, mcp.md, tools.md and nest.md

const resolvePrincipal: PrincipalResolver = async ({ request, claims }) =>
  request.headers['x-api-key'] ? { principal: 'p', context: { claims }, agent: true } : 'p';

export async function waysIn(dispatcher: Dispatcher) {
  has<{ url: string; close(): Promise<unknown> }>(await startServer(dispatcher, { port: 0 }));
  const handler = createHttpHandler(dispatcher, { prefix: '/ops', resolvePrincipal });
  createServer(handler).on('request', (request, response) => handler(request, response, () => undefined));
  has<{ fastify: object; close(): unknown }>(handler);

  await serveMcpStdio(dispatcher, {
    caller: { principal: 'ann' },
    stdin: process.stdin,
    stdout: process.stdout,
    whereToApprove: (pendingId, caller) => `${pendingId} ${caller.principal}`,
    explainFailure: (_error) => ({ code: 'c', message: 'm' }),
  });

  // test/tools/sdk-types.test.ts holds the messages to the providers' own types.
  type Answer = { messages: readonly object[]; calls: readonly { outcome: { status: string } }[] };
  for (const toolsFor of [openAiTools, openAiResponsesTools, anthropicTools]) {
    has<{
      definitions(options: { strict: false }): Promise<object[]>;
      answer(reply: never): Promise<Answer>;
    }>(toolsFor(dispatcher, { principal: 'ann' }));
  }
}

@Controller()
class Assistant {
  constructor(@InjectDispatcher() readonly dispatcher: Dispatcher) {}
}

@Module({
  controllers: [Assistant],
  providers: [{ provide: 'alias', useExisting: DISPATCHER }],
  imports: [
    TypesafeModule.forRoot({
      providers: [Users, { token: 'users', type: Users }],
      configFile: 'application.properties',
      authorize,
      http: { prefix: '/ops', resolvePrincipal },
    }),
    TypesafeModule.forRootAsync({
      imports: [],
      inject: [],
      useFactory: () => ({ providers: [Users], http: true }),
    }),
  ],
})
export class App {}

// docs/extraction.md

export async function extraction(signal: AbortSignal) {
  const schema = { type: 'object', properties: { seats: { type: 'integer' } }, required: ['seats'] } as const;
  const connection = {
    model: 'm',
    apiKey: 'k',
    baseUrl: 'u',
    mode: 'native',
    timeoutMs: 1,
    retryMax: 0,
    headers: {},
    body: {},
  } as const;
  const transport = scriptedTransport(['{}']);
  const options = { transport, instructions: 'i', maxAttempts: 3, maxTokens: 1, tokenBudget: 1, signal };
  type Booking = { seats: number };

  for (const decoded of [await decodeReply(schema, '{}'), await decodeValue(schema, {})]) {
    has<{ repairs: readonly object[]; alignments: readonly object[] }>(decoded);
    if (decoded.ok) has<Booking>(decoded.value);
    else has<readonly { path: string; message: string }[]>(decoded.errors);
  }
  has<Booking>(
    await extract(schema, 's', {
      transport: openAiTransport({ ...connection, dialect: 'llama.cpp' }),
      validators: [() => undefined, () => 'm', ({ seats }) => [{ path: '$.seats', message: `${seats}` }]],
    }),
  );
  await extract(schema, 's', { transport: anthropicTransport(connection) });
  has<{ value: Booking; report: object }[]>([
    await extractWithReport(schema, 's', options),
    extractSync(schema, 's', options),
  ]);
  const stream = extractStream(schema, 's', options);
  for await (const preview of stream) has<Partial<Booking>>(preview);
  has<unknown>(stream.result);
  has<(...args: never[]) => { start(): unknown; feed(reply: never): unknown }>(createSession);
  has<{ recommendPromptFallback: boolean }>(lowerSchema(schema, 'llama.cpp'));
  has<string>(renderSchema(schema));
  has<((...args: never[]) => unknown)[]>([langChainTransport, ollamaTransport, runGoldenSet, diffValues]);
}

new ActionRegistry().define(
  {
    name: 'refund-period',
    description: 'Refund what was paid in a period.',
    arguments: [
      { key: 'most', type: 'money', currency: 'EUR', description: 'The most to refund.' },
      { key: 'period', type: 'date-range', prefer: 'past', description: 'When it was paid.' },
      { key: 'delay', type: 'number', unit: 'minutes', description: 'How long to wait.' },
    ],
  },
  ({ most, period }): [Money, DateRange] => [most, period],
);

export async function approvals(dispatcher: Dispatcher) {
  new ActionRegistry().define(
    {
      name: 'refund',
      description: 'Refund money.',
      arguments: [{ key: 'amount', type: 'number', description: 'How much.' }],
      approval: ({ args, caller }) =>
        args.amount > 100 && !caller.groups?.includes('board') && { by: 'managers', count: 2 },
    },
    ({ amount }, { requestedBy, tenant }): [number, string?, string?] => [amount, requestedBy, tenant],
  );
  const maria = { principal: 'maria', groups: ['managers'], tenant: 'acme' };
  const { pending, cursor } = await dispatcher.inbox(maria, { limit: 10 });
  const { pendingId, approvers, amendedBy } = pending[0];
  has<unknown[]>([
    cursor,
    approvers?.[0].count,
    amendedBy,
    await dispatcher.amend(pendingId, { amount: 5 }, maria),
  ]);
  const decided = await dispatcher.confirm(pendingId, maria);
  has<unknown>(decided.status === 'EXECUTED' ? decided.result : decided.approvals[0].principal);
  has<string | undefined>((await dispatcher.reject(pendingId, maria, { reason: 'No.' })).reason);
}
