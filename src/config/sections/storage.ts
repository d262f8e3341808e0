import { type SettingsReader, splitList } from '../settings-reader';

export const REPOSITORY = 'typesafe.workflow.repository';
const ENCRYPTION_KEY = 'typesafe.workflow.encryption-key';
const REDIS_URL = 'redis.url';
const DATABASE_URL = 'database.url';

export interface StorageSettings {
  readonly repository: 'memory' | 'file' | 'redis' | 'database';
  readonly directory: string;
  /** Newest first. Empty where nothing is sealed. */
  readonly encryptionKeys: readonly string[];
  readonly cache: 'none' | 'memory' | 'redis';
  readonly cacheTtlSeconds: number;
  readonly redis: {
    readonly url: string | undefined;
    readonly host: string;
    readonly port: number;
    readonly password: string | undefined;
    readonly appendfsync: string | undefined;
  };
  readonly database: {
    readonly url: string;
    readonly user: string | undefined;
    readonly password: string | undefined;
    readonly maxConnections: number | undefined;
  };
}

export function readStorage(read: SettingsReader): StorageSettings {
  const repository = read.choice(REPOSITORY, ['memory', 'file', 'redis', 'database']) ?? 'memory';
  const cache = read.choice('typesafe.cache.provider', ['none', 'memory', 'redis']) ?? 'memory';
  read.requireVariable(ENCRYPTION_KEY);
  // Falling back to localhost would give each instance a store of its own.
  if (repository === 'redis' || cache === 'redis') read.requireVariable(REDIS_URL);
  return {
    repository,
    directory: read.text('typesafe.workflow.snapshot-dir') ?? 'workflow-snapshots/',
    encryptionKeys: splitList(read.secret(ENCRYPTION_KEY)),
    cache,
    cacheTtlSeconds: read.integer('typesafe.cache.ttl') ?? 3600,
    redis: {
      url: read.url(REDIS_URL, ['redis', 'rediss']),
      host: read.text('redis.host') ?? 'localhost',
      port: read.integer('redis.port', { min: 1, max: 65_535 }) ?? 6379,
      password: read.secret('redis.password'),
      appendfsync: read.choice('redis.appendfsync', ['always', 'everysec', 'no']),
    },
    database: {
      url: readDatabaseUrl(read, repository === 'database'),
      user: read.text('database.user'),
      password: read.secret('database.password'),
      maxConnections: read.integer('database.connections.max', { min: 0 }) || undefined,
    },
  };
}

/** Settings files from the Java version often name another kind of database, which is harmless until it is used. */
function readDatabaseUrl(read: SettingsReader, isUsed: boolean): string {
  const url = read.secret(DATABASE_URL) ?? '';
  if (isUsed && !/^(?:jdbc:)?postgres(?:ql)?:/i.test(url)) {
    read.refuse(
      DATABASE_URL,
      'must be a PostgreSQL URL, such as postgresql://localhost/app, for the database repository.',
    );
  }
  return url;
}
