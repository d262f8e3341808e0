/** The engine that the settings name. */
import type { Settings } from './config/settings';
import type { Engine } from './engines/engine';
import { createJevEngine } from './engines/jev/jev-engine';
import type { SystemOneClient } from './engines/jev/system-one';
import { TypesafeClient } from './engines/jev/typesafe-client';
import { createLlmEngine } from './engines/llm/llm-engine';
import { withSecondOpinion } from './engines/local/checker/second-opinion';
import { chooseRuntime } from './engines/local/encoder/runtime';
import { ThreadedEngine } from './engines/local/threads/threaded-engine';
import { watchVersion } from './engines/pinned-model';
import { isDispatcherError } from './errors';
import type { Metrics } from './events/metrics';
import { transportFromSettings } from './extract/transports/from-settings';
import type { Logger } from './logger';
import type { Cache } from './stores/cache';
import { createMemoryCache } from './stores/memory-cache';
import { createRedisCache } from './stores/redis-cache';
import type { Sealer } from './stores/sealer';

export interface EngineContext {
  readonly settings: Settings;
  readonly logger: Logger;
  readonly sealer: Sealer | undefined;
  /** Marks a part as the dispatcher's own, to be closed with it. */
  readonly own: <Part extends { close?(): Promise<void> }>(part: Part) => Part;
}

/** A start that fails is tried again on the next use, since its cause, such as a download, may pass. */
export function startOnce(start: () => Promise<Engine>): {
  get: () => Promise<Engine>;
  hasEverFailed: boolean;
} {
  let starting: Promise<Engine> | undefined;
  const attempt = async (): Promise<Engine> => {
    try {
      return await start();
    } catch (error) {
      starting = undefined;
      engine.hasEverFailed = true;
      throw error;
    }
  };
  const engine = { hasEverFailed: false, get: () => (starting ??= attempt()) };
  return engine;
}

export async function startEngine(
  client: SystemOneClient | undefined,
  meter: Metrics,
  context: EngineContext,
): Promise<Engine> {
  switch (client ? 'jev' : context.settings.provider) {
    case 'jev':
      return checked(startJev(client, meter, context), context);
    case 'local':
      return startLocal(context);
    case 'lexical':
      return startLexical(context);
    case 'llm':
      return checked(startLlm(meter, context), context);
    case 'auto':
      return startBestAvailable(meter, context);
  }
}

async function startBestAvailable(meter: Metrics, context: EngineContext): Promise<Engine> {
  const { settings, logger } = context;
  if (settings.jev.apiKey) {
    logger.info('Using the jev engine, because there is a TypeSafe API key.');
    return checked(startJev(undefined, meter, context), context);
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
    return startLexical(context);
  }
}

function startJev(given: SystemOneClient | undefined, meter: Metrics, context: EngineContext): Engine {
  const {
    settings: { jev },
    logger,
  } = context;
  const client = given ?? new TypesafeClient(jev);
  return watchVersion(
    createJevEngine({ ...jev, client, meter, cache: openCache(context) }),
    client.model,
    logger,
  );
}

function openCache({ settings, sealer, logger, own }: EngineContext): Cache | undefined {
  const { cache, cacheTtlSeconds: ttlSeconds, redis } = settings.storage;
  if (cache === 'none') return undefined;
  if (cache === 'memory') return own(createMemoryCache({ ttlSeconds }));
  return own(createRedisCache({ ...redis, ttlSeconds, sealer, logger }));
}

function startLlm(meter: Metrics, { settings: { llm }, logger }: EngineContext): Engine {
  const { model, maxAttempts, maxTokens } = llm;
  const transport = transportFromSettings(llm);
  return watchVersion(createLlmEngine({ transport, model, maxAttempts, maxTokens, meter }), model, logger);
}

async function checked(engine: Engine, context: EngineContext): Promise<Engine> {
  if (!context.settings.secondOpinion) return engine;
  return withSecondOpinion(engine, context.own(await startLocal(context, true)));
}

function startLocal({ settings, logger }: EngineContext, needsChecker = false): Promise<Engine> {
  const { threads, queueSize, ...encoder } = settings.local;
  const runtime = chooseRuntime(encoder.runtime, logger);
  return ThreadedEngine.start({ encoder: { ...encoder, runtime, needsChecker }, threads, queueSize, logger });
}

function startLexical({ settings, logger }: EngineContext): Promise<Engine> {
  const { threads, queueSize } = settings.local;
  return ThreadedEngine.start({ threads, queueSize, logger });
}
