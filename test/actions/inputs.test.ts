import { Expose, Transform, Type } from 'class-transformer';
import {
  IsDate,
  IsDateString,
  IsEmail,
  IsIn,
  IsInt,
  IsOptional,
  IsString,
  Min,
  ValidateNested,
} from 'class-validator';
import {
  Action,
  ActionRegistry,
  Argument,
  createMemoryStore,
  type DispatcherOptions,
} from 'tinystruct-typesafe';
import { anthropicTools, openAiTools } from 'tinystruct-typesafe/tools';
import { z } from 'zod';

import { dispatcherFor, reading, scriptedEngine, span } from '../support/scripted-engine';

const ann = { principal: 'ann' };
const about = { name: 'act', description: 'Does it.' };
const ID = { key: 'id', description: 'Which.', type: 'integer' } as const;
const HOLDING = { 'typesafe.confirmation.service': 'workflow' };
const json = (value: unknown) => JSON.parse(JSON.stringify(value));

async function serve(spec: object, options: DispatcherOptions = {}) {
  const got: unknown[] = [];
  const registry = new ActionRegistry().define({ ...about, ...spec }, (args) => void got.push(args));
  const engine = scriptedEngine(() => reading('act'));
  return { got, dispatcher: await dispatcherFor(registry, { engine, properties: HOLDING, ...options }) };
}

const Address = z.object({
  city: z.string().describe('The town.'),
  zip: z
    .string()
    .regex(/^\d{5}$/)
    .optional(),
});
const Order = z
  .object({
    email: z.email(),
    speed: z.enum(['slow', 'fast']).default('slow'),
    skus: z.array(z.string().regex(/^[a-z]+-\d+$/i)).optional(),
    address: Address.optional(),
    due: z.coerce.date().optional(),
    day: z.iso.date().optional(),
    note: z.string().nullish(),
    lines: z
      .array(z.object({ sku: z.string(), count: z.int().positive(), on: z.date().optional() }))
      .optional(),
  })
  .refine(({ speed, address }) => speed === 'slow' || address, 'A fast order needs an address');
const email = 'kim@example.com';

describe('a Standard Schema', () => {
  test('gives flat arguments, and an engine sees those that a sentence can fill', async () => {
    const input = 'send MUG-1 to kim@example.com in Leeds on 3 May 2031';
    let keys: string[] = [];
    const { dispatcher, got } = await serve(
      { input: Order },
      {
        engine: {
          name: 'scripted',
          async read({ actions }) {
            keys = actions[0].parameters.map(({ key }) => key);
            const texts = { email, skus: 'MUG-1', 'address.city': 'Leeds', day: '3 May 2031' };
            const spans = Object.entries(texts).map(([key, text]) => [key, span(input, text)]);
            return reading('act', Object.fromEntries(spans)) as never;
          },
        },
      },
    );
    const result = await dispatcher.dispatch(input);

    expect(keys).toEqual(['email', 'speed', 'skus', 'address.city', 'address.zip', 'due', 'day', 'note']);
    expect(got).toEqual([
      { email, speed: 'slow', skus: ['MUG-1'], address: { city: 'Leeds' }, day: '2031-05-03' },
    ]);
    expect(result.arguments).toEqual(got[0]);
    expect((await dispatcher.actions())[0].parameters[3]).toMatchObject({
      description: 'The town.',
      optional: true,
    });
  });

  test('by name, it takes lists of objects, dates, null and empty lists, and they survive being held', async () => {
    const { dispatcher, got } = await serve({ input: Order, effect: 'destructive' });
    const args = {
      email,
      skus: [],
      note: null,
      due: '2031-05-03',
      lines: [{ sku: 'a', count: 2, on: '2031-05-04' }],
    };
    const held = await dispatcher.call('act', args, ann);
    await dispatcher.confirm(Object(held).pendingId, ann);

    const lines = [{ sku: 'a', count: 2, on: new Date('2031-05-04') }];
    expect(got).toEqual([{ ...args, speed: 'slow', due: new Date('2031-05-03'), lines }]);
    expect(json(held.arguments)).toEqual({ ...args, speed: 'slow' });
  });

  test('typed fields have dotted keys, and JSON for a list of objects', async () => {
    const { dispatcher, got } = await serve({ input: Order });
    await dispatcher.callPath('act', { email, 'address.city': 'Leeds', lines: '[{"sku":"a","count":1}]' });
    expect(got).toMatchObject([{ address: { city: 'Leeds' }, lines: [{ count: 1 }] }]);
  });

  test.each([
    [{ address: { zip: '12345' } }, { code: 'MISSING_ARGUMENT', missing: ['address.city'] }],
    [{ address: { city: 'Leeds', zip: '1' } }, { problems: [{ key: 'address.zip' }] }],
    [{ address: { city: 'Leeds', zpi: '12345' } }, { reason: expect.stringContaining('address.zip') }],
    [
      { address: { city: 'Leeds' }, 'address.city': 'York' },
      { reason: expect.stringContaining('given twice') },
    ],
    [{ address: 'Leeds' }, { reason: "Parameter 'address' must be an object." }],
    [{ speed: 'fast' }, { reason: 'The arguments are not valid: A fast order needs an address.' }],
    [{ lines: [{ sku: 'a', count: 0 }] }, { reason: expect.stringMatching(/'lines'.*at 0\.count/) }],
    [
      { lines: [{ sku: 'a', count: 1, gfit: true }] },
      { reason: expect.stringContaining('does not declare') },
    ],
    [{ lines: [{ sku: '\u001b[2J', count: 1 }] }, { problems: [{ key: 'lines' }] }],
  ])('refuses %j', async (args, refusal) => {
    const { dispatcher, got } = await serve({ input: Order });
    expect(await dispatcher.call('act', { email, ...args })).toMatchObject({
      status: 'REJECTED',
      ...refusal,
    });
    expect(got).toEqual([]);
  });

  test('references, cycles, intersections and unions are read', async () => {
    const Tree = z.object({ name: z.string(), get children() { return z.array(Tree).optional(); } }); // prettier-ignore
    const Place = Address.meta({ id: 'Place' });
    const input = z
      .object({ from: Place, to: Place, tree: Tree })
      .and(z.object({ size: z.union([z.literal(1), z.literal(2)]) }));
    const { dispatcher, got } = await serve({ input });
    const args = {
      from: { city: 'a' },
      to: { city: 'b' },
      tree: { name: 'c', children: [{ name: 'd' }] },
      size: 2,
    };
    await dispatcher.call('act', args);
    expect(got).toEqual([args]);
  });

  test('`fields` adds what the schema cannot say', async () => {
    const input = z.object({ customerId: z.int(), parcel: z.object({ weight: z.number() }) });
    const lookup = (name: string) => [{ name: name.toUpperCase(), value: 7 }];
    const { dispatcher, got } = await serve({
      input,
      fields: { customerId: { lookup }, 'parcel.weight': { unit: 'kg' } },
    });
    const result = await dispatcher.callPath('act', { customerId: 'li', 'parcel.weight': '500 g' });
    expect(got).toEqual([{ customerId: 7, parcel: { weight: 0.5 } }]);
    expect(json(result.arguments)).toEqual({ customerId: 'LI', parcel: { weight: 0.5 } });
  });

  test.each([
    [{ input: z.string() }, /one object/],
    [{ input: { type: 'object' } }, /class or a Standard Schema/],
    [{ input: { '~standard': { vendor: 'zod' } } }, /Zod has from 4\.2/],
    [{ input: Order, fields: { emial: {} } }, /Did you mean email/],
    [{ input: z.object({ id: z.int() }), arguments: [ID] }, /two arguments have the key "id"/],
    [{ input: z.object({ a: z.object({ ['__proto__']: z.int() }) }) }, /cannot be a key/],
  ])('a declaration that cannot work is refused: %#', (spec, message) => {
    expect(() => new ActionRegistry().define({ ...about, ...spec } as never, () => 1)).toThrow(message);
  });

  test('null is a value from a tool that has no need of it for what is left out', async () => {
    const { dispatcher, got } = await serve({ input: Order, effect: 'read' });
    const content = [{ type: 'tool_use', id: '1', name: 'act', input: { email, note: null, day: null } }];
    await anthropicTools(dispatcher).answer({ stop_reason: 'tool_use', content } as never);
    expect(got).toEqual([{ email, speed: 'slow', note: null }]);
  });

  test('a plain answer does not go to a leaf whose format it lacks', async () => {
    const { dispatcher } = await serve({
      input: z.object({ name: z.string(), email: z.email().optional() }),
    });
    await dispatcher.converse('chat', 'act', ann);
    expect((await dispatcher.converse('chat', 'Acme Ltd', ann)).arguments).toEqual({ name: 'Acme Ltd' });
  });

  test('as a tool it is nested, strict nulls are not values, and errors have their paths', async () => {
    const { dispatcher, got } = await serve({ input: Order, arguments: [ID], effect: 'read' });
    const [{ input_schema: schema }] = await anthropicTools(dispatcher).definitions({ strict: false });
    expect(schema).toMatchObject({
      required: ['id', 'email'],
      properties: {
        address: { required: ['city'], properties: { city: { description: 'The town.' } } },
        lines: { items: { required: ['sku', 'count'] } },
      },
    });
    const tools = openAiTools(dispatcher);
    expect(JSON.stringify(await tools.definitions())).not.toContain('x-date');
    const answer = async (args: object) => {
      const call = { id: '1', type: 'function', function: { name: 'act', arguments: JSON.stringify(args) } };
      const reply = { choices: [{ finish_reason: 'tool_calls', message: { tool_calls: [call] } }] };
      return (await tools.answer(reply as never)).calls[0].outcome;
    };
    const lines = [{ sku: 'a', count: 1 }];
    await answer({
      id: 1,
      email,
      note: null,
      address: { city: 'Leeds', zip: null },
      lines: [{ ...lines[0], on: null }],
    });
    expect(got).toEqual([{ id: 1, email, speed: 'slow', address: { city: 'Leeds' }, lines }]);
    expect(await answer({ id: 1, email, address: { city: 'Leeds', zip: '1' } })).toMatchObject({
      errors: [{ path: '$.address.zip' }],
    });
  });
});

test('a tool is not strict where strict mode cannot hold its schema', async () => {
  const isStrict = async (input: object) =>
    (await anthropicTools((await serve({ input })).dispatcher).definitions())[0].strict;
  const optionals = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`f${n}`, z.int().optional()]));
  expect(await isStrict(Address)).toBe(true);
  expect(await isStrict(z.object({ labels: z.record(z.string(), z.string()) }))).toBeUndefined();
  expect(await isStrict(z.object({ lines: z.array(z.object(optionals)) }))).toBeUndefined();
});

describe('a class', () => {
  class Place {
    @IsString() city!: string;
    @IsOptional() @IsDateString() since?: string;
  }
  class Line {
    @IsInt() @Min(1) count!: number;
  }
  class Changes {
    @Expose({ name: 'e_mail' }) @IsEmail() email!: string;
    @IsIn(['low', 'high']) priority: string = 'low';
    @IsOptional() @IsDate() @Type(() => Date) due?: Date;
    @IsOptional() @IsString({ each: true }) tags?: string[];
    @ValidateNested() @Type(() => Place) place!: Place;
    @IsOptional() @ValidateNested({ each: true }) @Type(() => Line) lines?: Line[];
  }
  class Marked {
    @Argument({ key: 'name', description: '' }) name!: string;
    @IsOptional() @IsString() role?: string;
    @IsOptional() @ValidateNested() @Type(() => Place) internal?: Place;
  }
  const got: unknown[][] = [];
  class Customers {
    @Action({ ...about, name: 'update', arguments: [ID], input: Changes })
    update(id: number, changes: Changes) {
      got.push([id, changes]);
    }
    @Action({ ...about, name: 'create' })
    create(customer: Marked, @Argument(ID) id: number) {
      got.push([customer, id]);
    }
  }
  const open = () =>
    dispatcherFor(new ActionRegistry().register(Customers), { engine: scriptedEngine(() => ({})) });
  const args = { id: 4, e_mail: email, place: { city: 'Leeds', since: '2020-01-02' } };

  test('needs no @Argument, nests, and stands beside plain arguments', async () => {
    const more = { due: '2031-05-03', tags: ['a'], lines: [{ count: 1 }] };
    const result = await (await open()).call('update', { ...args, ...more });
    const [id, changes] = got.pop() as [number, Changes];

    expect([id, changes]).toEqual([
      4,
      { ...more, email, priority: 'low', due: new Date(more.due), place: args.place },
    ]);
    expect([changes, changes.place, changes.lines?.[0]].map((one) => one?.constructor)).toEqual([
      Changes,
      Place,
      Line,
    ]);
    expect(json(result.arguments)).toEqual({ ...args, ...more, priority: 'low' });
  });

  test.each([
    ['update', { ...args, e_mail: 'kim' }, { problems: [{ key: 'e_mail' }] }],
    ['update', { ...args, place: {} }, { missing: ['place.city'] }],
    ['update', { ...args, lines: [{ count: 0 }] }, { problems: [{ key: 'lines' }] }],
    ['create', { id: 4, name: 'Kim', role: 'admin' }, { problems: [{ key: 'role' }] }],
    ['create', { id: 4, name: 'Kim', internal: { city: 'x' } }, { problems: [{ key: 'internal' }] }],
  ])('%s refuses %j', async (action, given, refusal) => {
    expect(await (await open()).call(action, given)).toMatchObject({ status: 'REJECTED', ...refusal });
  });

  test('may come before a parameter with @Argument', async () => {
    await (await open()).call('create', { id: 4, name: 'Kim' });
    expect(got.pop()).toEqual([{ name: 'Kim' }, 4]);
  });
});

describe('what is shown is what runs', () => {
  let rate = 100;
  beforeEach(() => (rate = 100));
  class Refund {
    @Argument({ key: 'amount', description: '', type: 'number' })
    @Transform(({ value }) => value * rate)
    amount!: number;

    @Argument({ key: 'speed', description: '', type: 'enum', values: { SLOW: 0, FAST: 1 }, optional: true })
    speed: number = 0;
  }
  const schema = z.object({
    amount: z.number().transform((value) => value * rate),
    speed: z.int().default(0),
  });

  test('a transform may give what JSON cannot hold, in a repeated call too', async () => {
    const input = z.object({
      id: z.string().transform((id) => BigInt(id)),
      by: z.string().transform((name) => new Map([[name, 1]])),
    });
    const { dispatcher, got } = await serve({ input });
    const call = () => dispatcher.call('act', { id: '7', by: 'kim' }, { ...ann, idempotencyKey: 'k' });
    const [first, repeat] = [await call(), await call()];
    expect([first.arguments, repeat.arguments]).toEqual([got[0], { id: 7n, by: new Map([['kim', 1]]) }]);
    expect(json(repeat.arguments)).toEqual({ id: '7', by: { kim: 1 } });
  });

  // Plain arguments are held as format 1 held an input class: as stated, with no default and no transform.
  test.each([
    [1, [{ amount: 40, speed: 0 }]],
    [100, []],
  ])(
    'a call held in format 1 runs only if a transform (times %d) leaves it as shown',
    async (factor, runs) => {
      const options = { store: createMemoryStore() };
      const amount = { key: 'amount', description: '', type: 'number' };
      const before = await serve({ arguments: [amount], effect: 'destructive' }, options);
      const held = await before.dispatcher.call('act', { amount: 40 }, ann);
      rate = factor;
      const { dispatcher, got } = await serve({ input: Refund, effect: 'destructive' }, options);
      await dispatcher
        .confirm(Object(held).pendingId, ann)
        .catch((error) => expect(error.code).toBe('NO_LONGER_ALLOWED'));
      expect(got).toEqual(runs);
    },
  );

  describe.each([
    ['a class', Refund, 'SLOW'],
    ['Zod', schema, 0],
  ])('with %s', (_name, input, speed) => {
    test('authorize sees the transformed value, and cannot alter it', async () => {
      const authorize = ({ args }: { args?: object }) => {
        const amount = Object(args).amount ?? 0;
        Object(args).amount = 1;
        return amount <= 500;
      };
      const { dispatcher, got } = await serve({ input }, { authorize });
      expect(await dispatcher.call('act', { amount: 40 })).toMatchObject({ code: 'FORBIDDEN' });
      expect(await dispatcher.call('act', { amount: 4 })).toMatchObject({ arguments: { amount: 400 } });
      expect(got).toEqual([{ amount: 400, speed: 0 }]);
    });

    test('the approver sees it, and it is transformed once', async () => {
      const { dispatcher, got } = await serve({ input, effect: 'destructive' });
      const held = await dispatcher.call('act', { amount: 40 }, ann);
      expect(held).toMatchObject({ arguments: { amount: 4000, speed: 0 }, stated: { amount: 40 } });
      expect((await dispatcher.pending(ann)).pending[0].arguments).toEqual({ amount: 4000, speed });

      expect(await dispatcher.confirm(Object(held).pendingId, ann)).toMatchObject({
        arguments: { amount: 4000 },
      });
      expect(got).toEqual([{ amount: 4000, speed: 0 }]);
    });

    test('a transform that gives something else at confirm refuses the call', async () => {
      const { dispatcher, got } = await serve({ input, effect: 'destructive' });
      const held = await dispatcher.call('act', { amount: 40 }, ann);
      rate = 101;
      await expect(dispatcher.confirm(Object(held).pendingId, ann)).rejects.toMatchObject({
        code: 'NO_LONGER_ALLOWED',
      });
      expect(got).toEqual([]);
    });
  });
});
