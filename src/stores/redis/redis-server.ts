import { isIP } from 'node:net';

import type * as IoRedis from 'ioredis';
import type { Redis, RedisOptions } from 'ioredis';

import { messageOf } from '../../errors';
import { lazy } from '../../lazy';
import { type Guard, guardFor } from '../outage';
import { type Connection, invalidUrl, parseServerUrl, ServerLink } from '../server';

const ioredis = lazy<typeof IoRedis>(() => require('ioredis'));

export interface RedisAddress {
  /** `redis://` or, for TLS, `rediss://`. It wins over `host` and `port`, and its password over `password`. */
  readonly url?: string | undefined;
  readonly host: string;
  readonly port: number;
  readonly password?: string | undefined;
}

interface RedisEndpoint extends Pick<RedisOptions, 'username' | 'password' | 'db' | 'tls'> {
  readonly host: string;
  readonly port: number;
}

const DEFAULT_PORT = 6379;

/** A Redis server, on which every operation ends within seconds and no command is ever sent twice. */
export class RedisServer {
  readonly #link: ServerLink<RedisConnection>;
  readonly #guard: Guard;

  constructor(address: RedisAddress, timeoutMs: number) {
    const endpoint = endpointOf(address);
    const settings = address.url ? 'redis.url' : 'redis.host, redis.port and redis.password';
    this.#link = new ServerLink(() => new RedisConnection(endpoint), timeoutMs);
    this.#guard = guardFor(
      `Redis at ${endpoint.host}:${endpoint.port}`,
      `Check the server and ${settings}.`,
      endpoint.password,
    );
  }

  run<T>(operation: (redis: Redis) => Promise<T>): Promise<T> {
    return this.#guard(() => this.#link.use((connection) => connection.run(operation)));
  }

  script(lua: string, keys: string[], values: (string | number)[] = []): Promise<number> {
    return this.run((redis) => redis.eval(lua, keys.length, ...keys, ...values) as Promise<number>);
  }

  close(): Promise<void> {
    return this.#link.close();
  }
}

class RedisConnection implements Connection {
  readonly #redis: Redis;
  readonly #ready: Promise<void>;
  #hasFailed = false;

  constructor(endpoint: RedisEndpoint) {
    this.#redis = new (ioredis().Redis)({
      ...endpoint,
      protocol: 2,
      lazyConnect: true,
      retryStrategy: null,
      maxRetriesPerRequest: 0,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      // A server that is still loading its data says so in its answer.
      enableReadyCheck: false,
      disableClientInfo: true,
      maintNotifications: 'disabled',
      disconnectTimeout: 0,
      keepAlive: 30_000,
    });
    this.#ready = new Promise((resolve, reject) => {
      // Only this event has the reason, and after a refused SELECT the client would carry on in database 0.
      this.#redis.on('error', (error: Error) => {
        this.#hasFailed = true;
        reject(error);
      });
      this.#redis.once('connect', () => this.#redis.stream.unref());
      this.#redis.connect().then(resolve, reject);
    });
  }

  async run<T>(operation: (redis: Redis) => Promise<T>): Promise<T> {
    try {
      await this.#ready;
      return await operation(this.#redis);
    } catch (error) {
      // After a failover the same name leads to another server, which only a new connection reaches.
      if (messageOf(error).includes('READONLY')) this.#hasFailed = true;
      throw error;
    }
  }

  isUsable(): boolean {
    return !this.#hasFailed && this.#redis.status !== 'end';
  }

  destroy(): void {
    if (this.#redis.status !== 'end') this.#redis.disconnect();
  }
}

/** ioredis would read the URL too, but it lets a query turn the resending of commands back on. */
function endpointOf({ url: text, host, port, password }: RedisAddress): RedisEndpoint {
  if (!text) return { host, port, password };
  const parsed = parseServerUrl(text, ['redis:', 'rediss:']);
  if (!parsed?.url.hostname || parsed.url.search || !/^(\/\d*)?$/.test(parsed.url.pathname)) {
    throw invalidUrl('redis.url', 'redis://[USER:PASSWORD@]HOST[:PORT][/NUMBER], or rediss:// for TLS');
  }
  const { url } = parsed;
  const name = url.hostname.replace(/^\[(.*)]$/, '$1');
  return {
    host: name,
    port: Number(url.port || DEFAULT_PORT),
    username: parsed.user || undefined,
    password: parsed.password || password,
    db: Number(url.pathname.slice(1)),
    // Hosted services pick the database by the name in the TLS handshake, which may not be an address.
    ...(url.protocol === 'rediss:' && { tls: isIP(name) ? {} : { servername: name } }),
  };
}
