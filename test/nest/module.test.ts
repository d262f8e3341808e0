import {
  Controller,
  Get,
  Inject,
  Injectable,
  Module,
  type ModuleMetadata,
  Req,
  Scope,
  UseGuards,
} from '@nestjs/common';
import { APP_GUARD, NestFactory, REQUEST } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { Action, type Dispatcher } from 'tinystruct-typesafe';
import {
  DISPATCHER,
  InjectDispatcher,
  TypesafeModule,
  type TypesafeModuleOptions,
} from 'tinystruct-typesafe/nest';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { afterTest, visitor } from '../http/service';

const QUIET = { logger: false, abortOnError: false } as const;
const REPORT = { name: 'report', description: 'Give a report.' };

function moduleWith(options: Partial<TypesafeModuleOptions>, metadata: ModuleMetadata) {
  const typesafe = TypesafeModule.forRoot({
    providers: [],
    client: new MockTypesafeClient({ action: 'report' }),
    properties: { 'typesafe.routing.allowed-actions': 'report', 'typesafe.confirmation.service': 'workflow' },
    ...options,
  });
  @Module({ ...metadata, imports: [typesafe, ...(metadata.imports ?? [])] })
  class AppModule {}
  return AppModule;
}

async function dispatcherOf(options: Partial<TypesafeModuleOptions>, metadata: ModuleMetadata) {
  const app = await NestFactory.createApplicationContext(moduleWith(options, metadata), QUIET);
  afterTest(() => app.close());
  return app.get<Dispatcher>(DISPATCHER);
}

@Injectable()
class Counter {
  count = 0;
}

@Injectable()
class Reports {
  constructor(private readonly counter: Counter) {}

  @Action(REPORT)
  report() {
    return ++this.counter.count;
  }
}

@Injectable({ scope: Scope.REQUEST })
class Asker {
  constructor(@Inject(REQUEST) readonly request: { principal?: string; url?: string }) {}
}

@Injectable()
class ScopedReports {
  constructor(private readonly asker: Asker) {}

  @Action(REPORT)
  async report() {
    await new Promise(setImmediate);
    return this.asker.request.principal ?? this.asker.request.url;
  }
}

class DenyAll {
  canActivate = () => false;
}

describe('a listed provider', () => {
  test("is the container's own instance, from any module, and no other provider is searched", async () => {
    @Injectable()
    class Unlisted {
      @Action(REPORT)
      report() {}
    }
    const counter = { count: 41 };
    @Module({ providers: [Reports, Unlisted, { provide: Counter, useValue: counter }] })
    class Feature {}

    const dispatcher = await dispatcherOf({ providers: [Reports], http: true }, { imports: [Feature] });
    expect(await dispatcher.dispatch('report please')).toMatchObject({ status: 'EXECUTED', result: 42 });
    expect(counter.count).toBe(42);
  });

  test('may come from a factory under another token', async () => {
    const factory = { provide: 'reports', useFactory: () => new Reports({ count: 6 }) };
    const dispatcher = await dispatcherOf(
      { providers: [{ token: 'reports', type: Reports }] },
      { providers: [factory] },
    );
    expect(await dispatcher.call('report')).toMatchObject({ result: 7 });
  });

  test('may inject the dispatcher', async () => {
    @Injectable()
    class Reflective {
      constructor(@InjectDispatcher() private readonly dispatcher: Dispatcher) {}

      @Action(REPORT)
      async report() {
        return (await this.dispatcher.actions()).length;
      }
    }
    const dispatcher = await dispatcherOf({ providers: [Reflective] }, { providers: [Reflective] });
    expect(await dispatcher.call('report')).toMatchObject({ result: 1 });
  });

  test('is made anew for each call where it depends on the request', async () => {
    const dispatcher = await dispatcherOf(
      { providers: [ScopedReports] },
      { providers: [ScopedReports, Asker] },
    );
    const principals = ['ada', 'bob', 'cy'];
    const results = await Promise.all(
      principals.map((principal) => dispatcher.call('report', {}, { principal })),
    );
    expect(results).toMatchObject(principals.map((result) => ({ result })));
  });

  test('is made anew for each call where it is transient', async () => {
    @Injectable({ scope: Scope.TRANSIENT })
    class Fresh {
      count = 0;

      @Action(REPORT)
      report() {
        return ++this.count;
      }
    }
    const dispatcher = await dispatcherOf({ providers: [Fresh] }, { providers: [Fresh] });
    await dispatcher.call('report');
    expect(await dispatcher.call('report')).toMatchObject({ result: 1 });
  });

  test('must be provided by some module', async () => {
    await expect(dispatcherOf({ providers: [Reports] }, {})).rejects.toThrow(
      /Reports.*no module provides it/,
    );
  });

  test.each([[undefined], [[undefined]], [['reports']]])('must be a class: %j', async (providers) => {
    await expect(dispatcherOf({ providers: providers as never }, {})).rejects.toThrow(/needs `providers`/);
  });
});

describe('a guarded action', () => {
  @Injectable()
  class OnMethod {
    @Action(REPORT)
    @UseGuards(DenyAll)
    report() {}
  }
  @Injectable()
  @UseGuards(DenyAll)
  class OnClass extends Reports {}
  @Injectable()
  class Inherited extends OnMethod {}
  const global = { provide: APP_GUARD, useClass: DenyAll };

  const cases = [
    ['on its method', OnMethod, [OnMethod]],
    ['on its class', OnClass, [OnClass, Counter]],
    ['on an inherited method', Inherited, [Inherited]],
    [
      'on the subclass that its token stands for',
      Reports,
      [{ provide: Reports, useClass: OnClass }, Counter],
    ],
    ['for the whole application', Reports, [Reports, Counter, global]],
    ['for each request', Reports, [Reports, Counter, { ...global, scope: Scope.REQUEST }]],
  ] as const;

  test.each(cases)('stops start-up without authorize, with a guard %s', async (_where, type, providers) => {
    await expect(
      dispatcherOf({ providers: [type], authorize: [] }, { providers: [...providers] }),
    ).rejects.toMatchObject({
      code: 'INVALID_DECLARATION',
      message: expect.stringMatching(/\.report.*authorize/),
    });
  });

  test('obeys authorize', async () => {
    const authorize: TypesafeModuleOptions['authorize'] = ({ caller }) => caller.principal === 'ada';
    const dispatcher = await dispatcherOf({ providers: [OnMethod], authorize }, { providers: [OnMethod] });
    expect(await dispatcher.call('report', {}, { principal: 'ada' })).toMatchObject({ status: 'EXECUTED' });
    expect(await dispatcher.call('report', {}, { principal: 'bob' })).toMatchObject({ code: 'FORBIDDEN' });
  });

  test('is not a guarded method that is no action', async () => {
    @Injectable()
    class Mixed extends Reports {
      @UseGuards(DenyAll)
      other() {}
    }
    const dispatcher = await dispatcherOf({ providers: [Mixed] }, { providers: [Mixed, Counter] });
    expect(await dispatcher.call('report')).toMatchObject({ result: 1 });
  });
});

test('forRootAsync takes its options from other providers, and closing the application closes the dispatcher', async () => {
  @Module({ providers: [{ provide: 'allowed', useValue: 'report' }], exports: ['allowed'] })
  class Config {}
  const typesafe = TypesafeModule.forRootAsync({
    imports: [Config],
    inject: ['allowed'],
    useFactory: async (allowed: string) => ({
      providers: [Reports],
      client: new MockTypesafeClient(),
      properties: { 'typesafe.routing.allowed-actions': allowed },
    }),
  });
  @Module({ imports: [typesafe], providers: [Reports, Counter] })
  class AppModule {}

  const app = await NestFactory.createApplicationContext(AppModule, QUIET);
  const dispatcher = app.get<Dispatcher>(DISPATCHER);
  expect(await dispatcher.call('report')).toMatchObject({ result: 1 });
  await app.close();
  await expect(dispatcher.call('report')).rejects.toThrow(/closed/);
});

describe('over HTTP', () => {
  @Controller()
  class Own {
    constructor(@InjectDispatcher() private readonly dispatcher: Dispatcher) {}

    @Get('own')
    own(@Req() request: object) {
      return this.dispatcher.call('report', {}, { context: { request } });
    }
  }
  const AppModule = () =>
    moduleWith(
      { providers: [ScopedReports], http: { prefix: 'ops' } },
      { providers: [ScopedReports, Asker], controllers: [Own] },
    );

  test("REQUEST is the real request, on the module's routes and from a controller", async () => {
    const app = await NestFactory.create(AppModule(), QUIET);
    afterTest(() => app.close());
    await app.listen(0, '127.0.0.1');
    const { post, get } = visitor(await app.getUrl());

    expect((await post('/ops/semantic', { input: 'report please' })).json.result).toBe('/ops/semantic');
    const { pendingId } = (await post('/ops/semantic', { input: 'report please', hold: true })).json;
    expect((await post(`/ops/semantic/confirm/${pendingId}`)).json.result).toBe(
      `/ops/semantic/confirm/${pendingId}`,
    );
    expect((await get('/own')).json.result).toBe('/own');
    expect((await get('/ops/other')).json).toMatchObject({ statusCode: 404 });
  });

  test('a guard that is added before start-up stops it too', async () => {
    const app = await NestFactory.create(AppModule(), QUIET);
    await expect(app.useGlobalGuards(new DenyAll()).init()).rejects.toThrow(/global guards/);
  });

  test('another platform is told how to mount the routes', async () => {
    const adapter = Object.assign(new ExpressAdapter(), { getType: () => 'fastify' });
    const app = await NestFactory.create(AppModule(), adapter, QUIET);
    await expect(app.init()).rejects.toThrow(/needs the Express platform/);
  });
});
