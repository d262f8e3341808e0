/** Turns settings into objects. */
import type { Authorize } from './actions/action';
import type { ActionRegistry } from './actions/registry';
import { loadApplication } from './modules/application';
import { loadModule } from './modules/load-module';
import { invalidSettings, loadSettings, type Settings, type SettingsSources } from './config/settings';
import { CallStore, type Change } from './confirmation/call-store';
import { type HeldCall, HeldCalls } from './confirmation/held-calls';
import { Conversations } from './conversation/conversations';
import { Access } from './dispatch/access';
import { factsOf } from './dispatch/holds';
import { type Dispatcher, openDispatcher } from './dispatch/dispatcher';
import { Idempotency } from './dispatch/idempotency';
import { Pipeline } from './dispatch/pipeline';
import { Policy } from './dispatch/policy';
import { warmUp } from './dispatch/warm-up';
import { eventsOf, hasHappened } from './dispatch/write-ahead';
import type { Engine } from './engines/engine';
import type { SystemOneClient } from './engines/jev/system-one';
import { DispatcherError } from './errors';
import { auditIsOff, auditOf, type ReadAudit } from './events/audit';
import { Events } from './events/events';
import { Journal } from './events/journal';
import { logOutcomes } from './events/log';
import { Metrics } from './events/metrics';
import { openRecords } from './events/records';
import { Webhook } from './events/webhook';
import { createLogger, type Logger } from './logger';
import { type EngineContext, startEngine, startOnce } from './start-engine';
import { createFileStore } from './stores/file-store';
import { createMemoryStore } from './stores/memory-store';
import { createPostgresStore } from './stores/postgres-store';
import { createRedisStore } from './stores/redis-store';
import { createSealer } from './stores/sealer';
import { keepSecrets } from './stores/secrets';
import type { Store } from './stores/store';
import { Corrections } from './teaching/corrections';
import { readLessons } from './teaching/lessons';
import { teach } from './teaching/teach';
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

interface Context extends EngineContext {
  /** Closes the parts that are marked as its own, the latest first. */
  readonly release: () => Promise<void>;
}

export async function createDispatcher(options: DispatcherOptions = {}): Promise<Dispatcher> {
  checkOptions(options);
  const settings = options.settings ?? loadSettings(options);
  const logger = options.logger ?? createLogger(settings.logLevel);
  const context = contextOf(settings, logger);
  const { sealer, release } = context;

  try {
    const { registry, authorizers } = options.registry
      ? { registry: options.registry, authorizers: [] }
      : context.own(await loadApplication(settings.modules, settings));
    const registered = registry.list();
    const actions = teach(registered, await readLessons(registered, settings));
    const policy = new Policy(settings.routing, actions, logger);
    for (const warning of [...settings.warnings, ...policy.warnings]) logger.warn(warning);

    const store = options.store ?? context.own(await openStore(context));
    const metrics = context.own(new Metrics({ store, logger }));
    const { events, audit } = openEvents(store, context);
    if (!options.store) warnOfMemory(context);
    events.subscribe((event) => metrics.count(event));
    events.subscribe(logOutcomes(logger, settings.logArguments));
    const heldCalls =
      (options.store ?? settings.confirmation.enabled) ? openHeldCalls(store, events, context) : undefined;

    const idempotency = context.own(new Idempotency({ store, sealer, logger }));
    const corrections = new Corrections({ store, sealer, logger, settings });
    const secret = keepSecrets({ store, sealer, logger });

    const engine = startOnce(
      async () => options.engine ?? context.own(await startEngine(options.client, metrics, context)),
    );
    const ping = async (): Promise<void> => {
      await store.ping();
      if (engine.hasEverFailed) await engine.get();
    };

    const access = new Access(actions, policy, [...authorizers, ...[options.authorize ?? []].flat()], logger);
    if (options.preload ?? true) await warmUp(await engine.get(), access.declaredOffers(), settings);
    const pipeline = new Pipeline(settings, access, policy, engine.get);
    const canHold = heldCalls !== undefined;
    const conversations = new Conversations({
      store,
      sealer,
      logger,
      settings,
      access,
      policy,
      pipeline,
      corrections,
      canHold,
    });
    return openDispatcher({
      settings,
      logger,
      sharesStore: !store.isLocal,
      access,
      policy,
      pipeline,
      heldCalls,
      converse: (...turn) => conversations.converse(...turn),
      corrections,
      idempotency,
      events,
      audit,
      metrics,
      secret,
      ping,
      release,
    });
  } catch (error) {
    await release().catch(() => undefined);
    throw error;
  }
}

/** What the operator's direct call needs. It opens the store only where events are kept in it. */
export async function openOperatorEvents(
  settings: Settings,
  logger: Logger,
): Promise<{ events: Events; close(): Promise<void> }> {
  const context = contextOf(settings, logger);
  if (!settings.audit && !settings.webhook) return { events: new Events(logger), close: context.release };
  try {
    return { ...openEvents(context.own(await openStore(context)), context), close: context.release };
  } catch (error) {
    await context.release().catch(() => undefined);
    throw error;
  }
}

function contextOf(settings: Settings, logger: Logger): Context {
  const { encryptionKeys } = settings.storage;
  const owned: { close?(): Promise<void> }[] = [];
  return {
    settings,
    logger,
    sealer: encryptionKeys.length > 0 ? createSealer(encryptionKeys) : undefined,
    own: (part) => (owned.unshift(part), part),
    async release() {
      const failures: unknown[] = [];
      for (const part of owned.splice(0))
        await part.close?.().catch((error: unknown) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    },
  };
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
      return createMemoryStore();
    case 'file':
      return createFileStore({ directory });
    case 'redis':
      return createRedisStore(redis);
    case 'database':
      return createPostgresStore(database);
  }
}

function openEvents(
  store: Store,
  { settings, sealer, logger, own }: Context,
): { events: Events; audit: ReadAudit } {
  if (!settings.audit && !settings.webhook) return { events: new Events(logger), audit: auditIsOff };
  if (!store.documents)
    throw invalidSettings(['The audit and the webhook need a store with `documents`. See docs/stores.md.']);
  const records = openRecords({ store, sealer, logger });
  const calls = new CallStore({ ...settings.confirmation, store, sealer, logger });
  const webhook = settings.webhook && own(new Webhook(records, settings.webhook, logger));
  const journal = own(
    new Journal({
      records,
      settings,
      logger,
      hasHappened: (event) => hasHappened(calls, event),
      onClosed: () => webhook?.wake(),
    }),
  );
  const audit = settings.audit ? auditOf(records, journal, settings.audit) : auditIsOff;
  return { events: new Events(logger, journal), audit };
}

function warnOfMemory({ settings: { audit, webhook, storage, confirmation }, logger }: Context): void {
  if ((audit ?? webhook) && storage.repository === 'memory' && !confirmation.storeModule)
    logger.warn('Events are kept in memory, and lost with the process. Set typesafe.workflow.repository.');
}

function openHeldCalls(store: Store, events: Events, { settings, sealer, logger, own }: Context): HeldCalls {
  const beforeChange = (change: Change): Promise<void> => events.beforeChange(eventsOf(change));
  const onExpired = (call: HeldCall): Promise<void> => events.emit({ ...factsOf(call), type: 'expired' });
  return own(new HeldCalls({ ...settings.confirmation, store, sealer, logger, beforeChange, onExpired }));
}
