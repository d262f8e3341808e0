import { createHash } from 'node:crypto';

import type { Redis } from 'ioredis';

import { messageOf } from '../errors';
import type { Logger } from '../logger';
import type { Cache } from './cache';
import { type RedisAddress, RedisServer } from './redis/redis-server';
import type { Sealer } from './sealer';

export interface RedisCacheOptions extends RedisAddress {
  /** Zero or less never expires. */
  readonly ttlSeconds: number;
  readonly sealer?: Sealer | undefined;
  readonly logger: Logger;
}

/** A cache that instances share. With a sealer, Redis sees neither the answers nor a key that a guess could confirm. */
export function createRedisCache(options: RedisCacheOptions): Cache {
  return new RedisCache(options);
}

const PREFIX = 'typesafe:routing:1:';
/** Waiting any longer would cost more than asking the model. */
const TIMEOUT_MS = 1000;
/** After a failure the cache rests for this many times as long as it took, so a hung server delays few requests. */
const REST_FACTOR = 2;

class RedisCache implements Cache {
  readonly #server: RedisServer;
  #isFailing = false;
  #restsUntil = 0;

  constructor(private readonly options: RedisCacheOptions) {
    this.#server = new RedisServer(options, TIMEOUT_MS);
  }

  async get(key: string): Promise<string | undefined> {
    const { sealer } = this.options;
    const name = this.#nameOf(key);
    const stored = (await this.#attempt((redis) => redis.get(name))) ?? undefined;
    return sealer && stored !== undefined ? sealer.open(stored, name) : stored;
  }

  async set(key: string, value: string): Promise<void> {
    const { sealer, ttlSeconds } = this.options;
    const name = this.#nameOf(key);
    const stored = sealer?.seal(value, name) ?? value;
    const ttlMs = Math.min(Math.ceil(ttlSeconds * 1000), Number.MAX_SAFE_INTEGER);
    await this.#attempt((redis) =>
      ttlMs > 0 ? redis.set(name, stored, 'PX', ttlMs) : redis.set(name, stored),
    );
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  #nameOf(key: string): string {
    return PREFIX + (this.options.sealer?.fingerprint(key) ?? createHash('sha256').update(key).digest('hex'));
  }

  async #attempt<T>(operation: (redis: Redis) => Promise<T>): Promise<T | undefined> {
    if (performance.now() < this.#restsUntil) return undefined;
    const { logger } = this.options;
    const attempt = this.#server.run(operation);
    const startedAt = performance.now();
    try {
      const result = await attempt;
      if (this.#isFailing) logger.info('The answer cache works again.');
      this.#isFailing = false;
      return result;
    } catch (error) {
      if (!this.#isFailing) logger.warn(`Answers are not cached for now. ${messageOf(error)}`);
      this.#isFailing = true;
      const now = performance.now();
      this.#restsUntil = now + REST_FACTOR * Math.min(now - startedAt, TIMEOUT_MS);
      return undefined;
    }
  }
}
