/** The one place that turns settings into objects. Each part is loaded only if the settings ask for it. */
import type { Authorize } from './actions/authorize';
import type { ActionRegistry } from './actions/registry';
import { loadApplication } from './config/application';
import { loadModule } from './config/load-module';
import { invalidSettings, loadSettings, type Settings, type SettingsSources } from './config/settings';
import type { HeldCalls } from './confirmation/held-calls';
import { assembleDispatcher } from './dispatch/assemble';
import type { Dispatcher } from './dispatch/dispatcher';
import { Policy } from './dispatch/policy';
import type { Engine } from './engines/engine';
import type { SystemOneClient } from './engines/jev/system-one';
import { DispatcherError, isDispatcherError } from './errors';
import { createLogger, type Logger } from './logger';
import { Metrics } from './metrics/metrics';
import type { Cache } from './stores/cache';
import { createSealer, type Sealer } from './stores/sealer';
import type { Store } from './stores/store';
import { didYouMean } from './text/suggest';

export interface DispatcherOptions extends SettingsSources {
  /** Default: the actions of the modules in `default.import.applications`. Later additions are not seen. */
  readonly registry?: ActionRegistry;
  /** From `loadSettings`, in place of `configFile` and `properties`. */
  readonly settings?: Settings;
  /** Asked before an action is offered and again, with `args`, before it runs. With several, all must agree. */
  readonly authorize?: Authorize | readonly Authorize[];
  /** In place of `typesafe.provider`. */
  readonly engine?: Engine;
  /** Selects the Jev engine, with this client in place of the one that the settings describe. */
  readonly client?: SystemOneClient;
  /** In place of `typesafe.workflow.repository`. It also turns confirmation on. */
  readonly store?: Store;
  readonly logger?: Logger;
  /** False leaves the engine to start with the first sentence. Default: true. */
  readonly preload?: boolean;
}

const OPTIONS = [
  'registry',
  'settings',
  'configFile',
  'properties',
  'authorize',
  'engine',
  'client',
  'store',
  'logger',
  'preload',
];

interface Context {
  readonly settings: Settings;
  readonly logger: Logger;
  readonly sealer: Sealer | undefined;
  /** Marks a part as the dispatcher's own, to be closed with it. */
  readonly own: <Part extends { close?(): Promise<void> }>(part: Part) => Part;
}

export async function createDispatcher(options: DispatcherOptions = {}): Promise<Dispatcher> {
  checkOptions(options);
  const settings = options.settings ?? loadSettings(options);
  const logger = options.logger ?? createLogger(settings.logLevel);
  const { encryptionKeys } = settings.storage;
  const sealer = encryptionKeys.length > 0 ? createSealer(encryptionKeys) : undefined;

  const owned: { close?(): Promise<void> }[] = [];
  const context: Context = { settings, logger, sealer, own: (part) => (owned.unshift(part), part) };
  const release = async (): Promise<void> => {
    const failures: unknown[] = [];
    for (const part of owned.splice(0)) await part.close?.().catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  };

  try {
    const { registry, authorizers } = options.registry
      ? { registry: options.registry, authorizers: [] }
      : context.own(await loadApplication(settings.modules, settings));
    const actions = registry.list();
    const policy = new Policy(settings.routing, actions);
    for (const warning of [...settings.warnings, ...policy.warnings]) logger.warn(warning);

    const store = options.store ?? context.own(await openStore(context));
    const metrics = context.own(new Metrics({ store, logger }));
    const heldCalls =
      (options.store ?? settings.confirmation.enabled) ? openHeldCalls(store, context) : undefined;
    let started = options.engine && Promise.resolve(options.engine);
    const engine = (): Promise<Engine> =>
      (started ??= startEngine(options.client, metrics, context).then(context.own));
    if (options.preload ?? true) await engine();

    return assembleDispatcher({
      ...{ settings, actions, policy, engine, heldCalls, metrics, logger, release },
      authorizers: [...authorizers, ...[options.authorize ?? []].flat()],
      ping: () => store.ping(),
    });
  } catch (error) {
    await release().catch(() => undefined);
    throw error;
  }
}

/** A misspelt `authorize` would let everyone in. */
function checkOptions(options: DispatcherOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  const problem = [
    unknown && `has no option ${unknown}.${didYouMean(unknown, OPTIONS)}`,
    options.settings &&
      (options.configFile ?? options.properties) &&
      'takes settings, or configFile and properties, but not both.',
    [options.authorize ?? []].flat().some((authorize) => typeof authorize !== 'function') &&
      'needs a function as authorize.',
  ].find(Boolean);
  if (problem) throw new DispatcherError('INVALID_USAGE', `createDispatcher ${problem}`);
}

async function openStore({ settings }: Context): Promise<Store> {
  const { repository, directory, redis, database } = settings.storage;
  const { storeModule } = settings.confirmation;
  if (storeModule) {
    const { createStore } = await loadModule(storeModule);
    if (typeof createStore === 'function')
      return (createStore as (context: object) => Promise<Store>)({ settings });
    throw invalidSettings([
      `typesafe.confirmation.service names ${storeModule}, which must export createStore().`,
    ]);
  }
  switch (repository) {
    case 'memory':
      return (require('./stores/memory-store') as typeof import('./stores/memory-store')).createMemoryStore();
    case 'file':
      return (require('./stores/file-store') as typeof import('./stores/file-store')).createFileStore({
        directory,
      });
    case 'redis':
      return (require('./stores/redis-store') as typeof import('./stores/redis-store')).createRedisStore(
        redis,
      );
    case 'database':
      return (
        require('./stores/postgres-store') as typeof import('./stores/postgres-store')
      ).createPostgresStore(database);
  }
}

function openHeldCalls(store: Store, { settings, sealer, logger, own }: Context): HeldCalls {
  const held = require('./confirmation/held-calls') as typeof import('./confirmation/held-calls');
  return own(new held.HeldCalls({ ...settings.confirmation, store, sealer, logger }));
}

async function startEngine(
  client: SystemOneClient | undefined,
  meter: Metrics,
  context: Context,
): Promise<Engine> {
  switch (client ? 'jev' : context.settings.provider) {
    case 'jev':
      return startJev(client, meter, context);
    case 'local':
      return startLocal(context);
    case 'lexical':
      return startEmbedded();
    case 'llm':
      return startLlm(meter, context);
    case 'auto':
      return startBestAvailable(meter, context);
  }
}

async function startBestAvailable(meter: Metrics, context: Context): Promise<Engine> {
  const { settings, logger } = context;
  if (settings.jev.apiKey) {
    logger.info('Using the jev engine, because there is a TypeSafe API key.');
    return startJev(undefined, meter, context);
  }
  try {
    const engine = await startLocal(context);
    logger.info('Using the local engine, because there is no TypeSafe API key.');
    return engine;
  } catch (error) {
    if (!isDispatcherError(error, 'ENCODER_UNAVAILABLE')) throw error;
    logger.warn(
      `Using the lexical engine, because there is no TypeSafe API key and no encoder. ${error.message}`,
    );
    return startEmbedded();
  }
}

function startJev(given: SystemOneClient | undefined, meter: Metrics, context: Context): Engine {
  const { TypesafeClient } =
    require('./engines/jev/typesafe-client') as typeof import('./engines/jev/typesafe-client');
  const { createJevEngine } =
    require('./engines/jev/jev-engine') as typeof import('./engines/jev/jev-engine');
  const { strategy, maxQuestions, maxOptions, ...connection } = context.settings.jev;
  const client = given ?? new TypesafeClient(connection);
  return createJevEngine({ client, strategy, maxQuestions, maxOptions, meter, cache: openCache(context) });
}

function openCache({ settings, sealer, logger, own }: Context): Cache | undefined {
  const { cache, cacheTtlSeconds: ttlSeconds, redis } = settings.storage;
  if (cache === 'none') return undefined;
  if (cache === 'memory') {
    const { createMemoryCache } = require('./stores/memory-cache') as typeof import('./stores/memory-cache');
    return own(createMemoryCache({ ttlSeconds }));
  }
  const { createRedisCache } = require('./stores/redis-cache') as typeof import('./stores/redis-cache');
  return own(createRedisCache({ ...redis, ttlSeconds, sealer, logger }));
}

function startLlm(meter: Metrics, { settings: { llm } }: Context): Engine {
  const { transportFromSettings } = require('./extract') as typeof import('./extract');
  const { createLlmEngine } =
    require('./engines/llm/llm-engine') as typeof import('./engines/llm/llm-engine');
  const { model, maxAttempts, maxTokens } = llm;
  return createLlmEngine({ transport: transportFromSettings(llm), model, maxAttempts, maxTokens, meter });
}

async function startLocal({ settings, logger }: Context): Promise<Engine> {
  const { loadEncoder } =
    require('./engines/local/encoder/load-encoder') as typeof import('./engines/local/encoder/load-encoder');
  return startEmbedded({ encoder: await loadEncoder({ ...settings.local, logger }) });
}

type EmbeddedModule = typeof import('./engines/local/embedded-engine');

function startEmbedded(options: Parameters<EmbeddedModule['createEmbeddedEngine']>[0] = {}): Engine {
  return (require('./engines/local/embedded-engine') as EmbeddedModule).createEmbeddedEngine(options);
}
