import type { IncomingMessage, ServerResponse } from 'node:http';

import type { DynamicModule, FactoryProvider, ModuleMetadata } from '@nestjs/common';
import type { ApplicationConfig, HttpAdapterHost, ModuleRef, ModulesContainer } from '@nestjs/core';

import { createDispatcher, type DispatcherOptions } from '../create-dispatcher';
import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError } from '../errors';
import { createHttpHandler, type HttpHandler, type HttpHandlerOptions } from '../http/handler';
import {
  type ActionProvider,
  listProviders,
  nestCommon,
  nestCore,
  registryOf,
  requireProvided,
  requireUnguarded,
  servedRequest,
} from './providers';

export interface TypesafeModuleOptions extends Omit<DispatcherOptions, 'registry'> {
  /** Only these are searched for actions, whichever of the application's modules provides them. */
  readonly providers: readonly ActionProvider[];
  /** Also serves the HTTP routes, after the application's middleware. It needs the Express platform. */
  readonly http?: boolean | HttpHandlerOptions;
}

export interface TypesafeModuleAsyncOptions extends Pick<ModuleMetadata, 'imports'> {
  readonly inject?: FactoryProvider['inject'];
  readonly useFactory: (...injected: never[]) => TypesafeModuleOptions | Promise<TypesafeModuleOptions>;
}

/** The injection token of the `Dispatcher`. */
export const DISPATCHER = Symbol.for('tinystruct-typesafe.dispatcher');
const OPTIONS = Symbol('TypesafeModuleOptions');

export function InjectDispatcher(): PropertyDecorator & ParameterDecorator {
  return nestCommon().Inject(DISPATCHER);
}

/** A global module that provides the dispatcher. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- Nest takes a class as a module.
export class TypesafeModule {
  static forRoot(options: TypesafeModuleOptions): DynamicModule {
    return TypesafeModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync({ imports, inject, useFactory }: TypesafeModuleAsyncOptions): DynamicModule {
    const { ApplicationConfig, HttpAdapterHost, ModuleRef, ModulesContainer } = nestCore();
    const providers: FactoryProvider[] = [
      { provide: OPTIONS, inject, useFactory },
      { provide: DISPATCHER, inject: [OPTIONS, ModuleRef], useFactory: openDispatcher },
      {
        provide: Lifecycle,
        inject: [OPTIONS, DISPATCHER, ModulesContainer, ApplicationConfig, HttpAdapterHost],
        useFactory: (...parts: ConstructorParameters<typeof Lifecycle>) => new Lifecycle(...parts),
      },
    ];
    return { module: TypesafeModule, global: true, imports, providers, exports: [DISPATCHER] };
  }
}

function openDispatcher(
  { providers, http, ...options }: TypesafeModuleOptions,
  moduleRef: ModuleRef,
): Promise<Dispatcher> {
  return createDispatcher({ ...options, registry: registryOf(listProviders(providers), moduleRef) });
}

/** Checks, mounts and closes the dispatcher along with the application. */
class Lifecycle {
  #handler: HttpHandler | undefined;

  constructor(
    private readonly options: TypesafeModuleOptions,
    private readonly dispatcher: Dispatcher,
    private readonly modules: ModulesContainer,
    private readonly config: ApplicationConfig,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  async onModuleInit(): Promise<void> {
    const { providers, authorize = [], http } = this.options;
    try {
      for (const provider of listProviders(providers)) {
        requireProvided(provider, this.modules);
        if ([authorize].flat().length === 0) requireUnguarded(provider, this.modules, this.config);
      }
      if (http) this.#mount(http === true ? {} : http);
    } catch (error) {
      // Nest does not shut down an application that failed to start.
      await this.dispatcher.close();
      throw error;
    }
  }

  beforeApplicationShutdown(): void {
    this.#handler?.close();
  }

  onApplicationShutdown(): Promise<void> {
    return this.dispatcher.close();
  }

  #mount(options: HttpHandlerOptions): void {
    // A worker or a script may load the same module with no server.
    const adapter = this.adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | null;
    if (!adapter) return;
    if (adapter.getType() !== 'express') {
      const advice = 'On Fastify, register createHttpHandler(app.get(DISPATCHER)).fastify.';
      throw new DispatcherError(
        'INVALID_USAGE',
        `TypesafeModule's http option needs the Express platform. ${advice}`,
      );
    }
    const handler = (this.#handler = createHttpHandler(this.dispatcher, options));
    adapter.use((request: IncomingMessage, response: ServerResponse, next: () => void) =>
      servedRequest.run(request, handler, request, response, next),
    );
  }
}
