import { Transform } from 'class-transformer';
import { IsEmail, IsNotEmpty, Min, ValidateIf } from 'class-validator';
import { Action, ActionRegistry, Argument, currentCall } from 'tinystruct-typesafe';

import { dispatcherFor } from '../support/scripted-engine';

enum Role {
  ADMIN = 'admin',
  VIEWER = 'viewer',
}
enum Level {
  LOW,
  HIGH,
}

const NAME = { key: 'name', description: 'A name.' } as const;
const described = (name: string) => ({ name, description: `Does ${name}.` });
const serve = (service: object, resolve?: never) =>
  dispatcherFor(new ActionRegistry().register(service as never, resolve));

describe('a decorated method', () => {
  test('receives every argument type, and JSON shows names, arrays and days', async () => {
    let received: unknown[] = [];
    class Everything {
      @Action(described('all'))
      all(
        @Argument(NAME) name: string,
        @Argument({ key: 'amount', description: '', type: 'number' }) amount: number,
        @Argument({ key: 'count', description: '', type: 'integer', optional: true })
        count: number | undefined,
        @Argument({ key: 'notify', description: '', type: 'boolean' }) notify: boolean,
        @Argument({ key: 'due', description: '', type: 'date' }) due: Date,
        @Argument({ key: 'level', description: '', type: 'enum', values: Level }) level: Level,
        @Argument({ key: 'roles', description: '', type: 'enum-set', values: Role }) roles: Set<Role>,
        @Argument({ key: 'steps', description: '', type: 'enum-list', values: ['a', 'b'] }) steps: string[],
      ) {
        received = [name, amount, count, notify, due, level, roles, steps];
      }
    }
    const dispatcher = await dispatcherFor(new ActionRegistry().register(Everything), {
      properties: { 'typesafe.time-zone': 'Asia/Tokyo' },
    });
    const json = {
      name: 'a/b',
      amount: 1.5,
      notify: false,
      due: '2027-03-01',
      level: 'LOW',
      roles: ['ADMIN'],
      steps: ['b', 'a', 'b'],
    };

    const result = await dispatcher.call('all', json);

    const due = new Date('2027-02-28T15:00:00Z');
    expect(received).toEqual([
      'a/b',
      1.5,
      undefined,
      false,
      due,
      Level.LOW,
      new Set([Role.ADMIN]),
      ['b', 'a', 'b'],
    ]);
    expect(result.arguments).toEqual({ ...json, due, level: Level.LOW, roles: new Set([Role.ADMIN]) });
    expect(JSON.parse(JSON.stringify(result))).toEqual({
      status: 'EXECUTED',
      action: 'all',
      arguments: json,
    });
    const again = await dispatcher.call('all', result.arguments);
    expect(again.arguments).toEqual(result.arguments);
  });

  test('may declare its arguments in @Action, be async, and read its caller', async () => {
    class Greeter {
      constructor(private readonly greeting: string) {}

      @Action({ ...described('greet'), arguments: [NAME] })
      async greet(name: string, mark = '!') {
        await new Promise(setImmediate);
        return `${this.greeting} ${name}${mark} from ${currentCall()?.principal}`;
      }
    }
    const dispatcher = await serve(new Greeter('Hello'));

    const results = await Promise.all(
      ['ann', 'ben'].map((principal) => dispatcher.call('greet', { name: 'Jo' }, { principal })),
    );

    expect(results).toMatchObject([{ result: 'Hello Jo! from ann' }, { result: 'Hello Jo! from ben' }]);
    expect(currentCall()).toBeUndefined();
  });

  test('runs inside its wrappers, wherever they stand', async () => {
    const wrapped = (label: string) => (_target: object, _name: string, descriptor: PropertyDescriptor) => {
      const inner = descriptor.value;
      descriptor.value = function (...args: unknown[]) {
        return `${label}(${inner.apply(this, args)})`;
      };
    };
    class Wrapped {
      @wrapped('outer')
      @Action(described('run'))
      @wrapped('inner')
      run(@Argument(NAME) name: string) {
        return name;
      }
    }
    expect(await (await serve(Wrapped)).call('run', { name: 'x' })).toMatchObject({
      result: 'outer(inner(x))',
    });
  });

  test('is inherited, follows an override, and is replaced by a decorated override', async () => {
    class Base {
      get trap(): never {
        throw new Error('A getter was read.');
      }
      @Action(described('kept')) kept() {
        return 'base';
      }
      @Action(described('overridden')) overridden() {
        return 'base';
      }
      @Action(described('old-name')) renamed() {}
    }
    class Child extends Base {
      override overridden() {
        return 'child';
      }
      @Action(described('new-name')) override renamed() {}
    }
    const dispatcher = await serve(new Child());

    expect((await dispatcher.actions()).map(({ name }) => name)).toEqual(['kept', 'overridden', 'new-name']);
    expect(await dispatcher.call('kept')).toMatchObject({ result: 'base' });
    expect(await dispatcher.call('overridden')).toMatchObject({ result: 'child' });
  });

  test('gets its instance from a resolver on each call', async () => {
    class Tenant {
      constructor(private readonly id: unknown) {}
      @Action(described('who')) who() {
        return this.id;
      }
    }
    const registry = new ActionRegistry().register(Tenant, async ({ context }) =>
      context ? new Tenant(context.tenant) : (undefined as never),
    );
    const dispatcher = await dispatcherFor(registry);

    expect(await dispatcher.call('who', {}, { context: { tenant: 7 } })).toMatchObject({ result: 7 });
    await expect(dispatcher.call('who')).rejects.toThrow('its resolver gave no instance of Tenant');
  });
});

describe('an input class', () => {
  class Invitation {
    @Argument({ key: 'email', description: '' })
    @Transform(({ value }) => value.toLowerCase())
    @IsEmail()
    address!: string;

    @Argument({ key: 'seats', description: '', type: 'integer', optional: true })
    @Min(1)
    seats?: number;

    @Argument({ key: 'roles', description: '', type: 'enum-set', values: Role })
    roles!: Set<Role>;

    @Argument({ key: 'reason', description: '', optional: true })
    @ValidateIf((invitation) => invitation.roles.has(Role.ADMIN))
    @IsNotEmpty()
    reason?: string;
  }
  const received: Invitation[] = [];
  class Invitations {
    @Action(described('invite')) invite(invitation: Invitation) {
      received.push(invitation);
    }
    @Action({ ...described('named'), input: Invitation }) named(invitation: unknown) {
      return invitation instanceof Invitation;
    }
  }
  const valid = { email: 'Jo@Example.com', roles: ['VIEWER'] };

  test('is built and passed', async () => {
    const dispatcher = await serve(Invitations);
    await dispatcher.call('invite', valid);

    expect(received).toEqual([{ address: 'jo@example.com', roles: new Set([Role.VIEWER]) }]);
    expect(received[0]).toBeInstanceOf(Invitation);
    expect(await dispatcher.call('named', valid)).toMatchObject({ result: true });
  });

  test.each([
    [{ email: 'jo' }, 'email'],
    [{ seats: 0 }, 'seats'],
    [{ seats: '2' }, 'seats'],
    [{ roles: ['ADMIN'] }, 'reason'],
  ])('refuses %j', async (change, key) => {
    const result = await (await serve(Invitations)).call('invite', { ...valid, ...change });
    expect(result).toMatchObject({ status: 'REJECTED', code: 'INVALID_ARGUMENT', problems: [{ key }] });
  });
});

describe('registration names the class, the method and the fix', () => {
  const Loose = Argument as (spec: object) => (...args: unknown[]) => void;
  const LooseAction = Action as (spec: object) => (...args: unknown[]) => void;
  const run = LooseAction(described('run'));
  const name = Loose(NAME);

  class Undeclared {
    @run run(@name _a: string, _b: string) {}
  }
  class Gap {
    @run run(_a: string, @name _b: string) {}
  }
  class Twice {
    @run run(@name @name _a: string) {}
  }
  class NoAction {
    run(@name _a: string) {}
  }
  class Mistyped {
    @run run(@name _a: number) {}
  }
  class Foreign {
    @run run(@name _a: URL) {}
  }
  class Static {
    @run static run() {}
  }
  class Arrow {
    @run run = () => {};
  }
  class Injected {
    constructor(@name _a = '') {}
  }
  class Both {
    @LooseAction({ ...described('run'), arguments: [NAME] }) run(@name _a: string) {}
  }
  class TooMany {
    @LooseAction({ ...described('run'), arguments: [NAME] }) run() {}
  }
  class NoFields {
    @LooseAction({ ...described('run'), input: URL }) run(_a: URL) {}
  }
  class Needy {
    constructor(_db: object) {}
    @run run() {}
  }
  class NeedyChild extends Needy {}
  class Empty {}

  test.each([
    [Undeclared, /^Undeclared\.run: parameter 2 is not declared\. Give it an @Argument/],
    [Gap, /^Gap\.run: parameter 1 is not declared/],
    [Twice, /^Twice\.run: parameter 1 has two @Argument/],
    [NoAction, /^NoAction\.run: .* no @Action/],
    [Mistyped, /^Mistyped\.run: .*"name".* Declare type: 'number'/],
    [Foreign, /^Foreign\.run: .* taken as URL/],
    [Static, /^Static\.run: .* instance method/],
    [Arrow, /^Arrow\.run: .* arrow function/],
    [Injected, /^Injected\.constructor: /],
    [Both, /^Both\.run: .* declared twice/],
    [TooMany, /^TooMany\.run: it declares 1 arguments but takes 0/],
    [NoFields, /^NoFields\.run: its input class URL has no property/],
    [Needy, /^Needy: its constructor needs arguments\. Register an instance/],
    [NeedyChild, /^NeedyChild: its constructor needs arguments/],
    [Empty, /^Empty: it has no method with @Action/],
    [undefined, /^register\(\): pass an instance/],
  ])('%p', (service, message) => {
    const register = () => new ActionRegistry().register(service as never);
    expect(register).toThrow(
      expect.objectContaining({ code: 'INVALID_DECLARATION', message: expect.stringMatching(message) }),
    );
  });

  test('a clash of names adds none of the class', () => {
    class Second {
      @Action(described('other')) other() {}
      @run run() {}
    }
    const registry = new ActionRegistry().define(described('run'), () => 1);

    expect(() => registry.register(Second)).toThrow('Second.run: the name "run" is taken');
    expect(registry.list()).toHaveLength(1);
  });

  const withArgument = (fields: object) => ({ arguments: [{ ...NAME, ...fields }] });
  test.each([
    [{ name: 'two words' }, 'needs a `name`'],
    [{ name: '__tool__' }, 'needs a `name`'],
    [{ description: ' ' }, 'needs a `description`'],
    [{ efect: 'destructive' }, 'has no field `efect`. Did you mean effect?'],
    [{ effect: 'Destructive' }, '`effect` must be one of read, write, destructive'],
    [{ mode: 'POST' }, '`mode` must be one of'],
    [{ examples: 'one' }, '`examples` must be an array'],
    [{ name: 'user/{id}' }, 'the path has {id}'],
    [{ arguments: [NAME, NAME] }, 'two arguments have the key "name"'],
    [withArgument({ key: '__proto__' }), 'argument 1 needs a `key`'],
    [withArgument({ type: 'int' }), 'has a `type` that must be one of'],
    [withArgument({ values: Role }), "needs type: 'enum'"],
    [withArgument({ max: 5 }), 'the type string has no field `max`'],
    [withArgument({ optional: 'false' }), 'true or false'],
    [withArgument({ pattern: '(' }), 'bad `pattern`'],
    [withArgument({ type: 'number', min: 2, max: 1 }), '`min` above'],
    [withArgument({ type: 'enum' }), 'needs `values`'],
    [withArgument({ type: 'enum', values: [] }), 'at least one value'],
    [withArgument({ type: 'enum', values: ['__none__'] }), 'look like __none__'],
    [withArgument({ type: 'enum', values: [true] }), 'neither text nor a number'],
    [withArgument({ type: 'enum', values: [{ name: 'A', synonyms: 'a' }] }), 'synonyms'],
  ])('define refuses %j', (fields, message) => {
    expect(() => new ActionRegistry().define({ ...described('run'), ...fields } as never, () => 1)).toThrow(
      message,
    );
  });
});
