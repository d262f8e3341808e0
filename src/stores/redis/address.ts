import { isIP } from 'node:net';

import type { RedisOptions } from 'ioredis';

import { invalidUrl, parseServerUrl } from '../server-url';

export interface RedisAddress {
  /** `redis://` or, for TLS, `rediss://`. It wins over `host` and `port`, and its password over `password`. */
  readonly url?: string | undefined;
  readonly host: string;
  readonly port: number;
  readonly password?: string | undefined;
}

export interface RedisEndpoint extends Pick<RedisOptions, 'username' | 'password' | 'db' | 'tls'> {
  readonly host: string;
  readonly port: number;
}

const DEFAULT_PORT = 6379;

/** ioredis would read the URL too, but it lets a query turn the resending of commands back on. */
export function endpointOf({ url: text, host, port, password }: RedisAddress): RedisEndpoint {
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
