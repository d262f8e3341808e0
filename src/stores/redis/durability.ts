/** Whether a Redis server will keep what it is given, and has kept it. `INFO` is open where `CONFIG` often is not. */
import type { Redis } from 'ioredis';

import { DispatcherError } from '../../errors';
import type { ServerState } from '../epoch';
import type { RedisServer } from './redis-server';

export async function requireNoEviction(server: RedisServer): Promise<void> {
  const { maxmemory, maxmemory_policy: policy } = await server.run((redis) => infoOf(redis, 'memory'));
  if (maxmemory === '0' || !policy?.startsWith('allkeys')) return;
  throw new DispatcherError(
    'STORE_UNAVAILABLE',
    `Redis may evict a held call, since its maxmemory-policy is ${policy}. Set that to noeviction or a volatile-* policy.`,
  );
}

/** `appendfsync` is believed only where the server cannot be asked. */
export async function stateOf(redis: Redis, appendfsync: string | undefined): Promise<ServerState> {
  const info = await infoOf(redis, 'default');
  // Both are zero unless it has been a replica. `master_replid` would also change when a backup is taken.
  const replication = [info.master_replid2, info.total_net_repl_input_bytes].join(' ');
  const isDurable = info.aof_enabled === '1' && ((await syncsEveryWrite(redis)) ?? appendfsync === 'always');
  // Before Redis 7 it does not say what it loaded.
  const isRestored = !isDurable && info.rdb_last_load_keys_loaded !== '0';
  return {
    restoredAt: isRestored ? Date.now() - Number(info.uptime_in_seconds) * 1000 : undefined,
    identity: [info.run_id ?? info.master_replid, replication].join(' '),
    isDurable,
    // A snapshot is restored by loading it and then turning the log on, which counts as a rewrite.
    isFromOwnLog: /^[0 ]*$/.test(replication) && !Number(info.aof_rewrites),
  };
}

async function syncsEveryWrite(redis: Redis): Promise<boolean | undefined> {
  const reply = (await redis.config('GET', '*appendfsync*').catch((error: unknown) => {
    // Only the server's own refusal means that it cannot be asked. A lost connection says nothing about its settings.
    if ((error as Error).name === 'ReplyError') return [];
    throw error;
  })) as string[];
  const valueOf = (name: string): string | undefined => reply.find((_, at) => reply[at - 1] === name);
  const appendfsync = valueOf('appendfsync');
  return appendfsync ? appendfsync === 'always' && valueOf('no-appendfsync-on-rewrite') !== 'yes' : undefined;
}

async function infoOf(redis: Redis, section: string): Promise<Partial<Record<string, string>>> {
  const lines = (await redis.info(section)).split('\r\n');
  return Object.fromEntries(lines.map((line) => line.split(':', 2) as [string, string]));
}
