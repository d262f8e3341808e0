import type { SettingsReader } from '../settings-reader';

/** What is undefined takes the client's or the engine's own default. */
export interface JevSettings {
  readonly apiKey: string | undefined;
  readonly endpoint: string | undefined;
  readonly model: string | undefined;
  readonly connectTimeoutMs: number | undefined;
  readonly readTimeoutMs: number | undefined;
  readonly retryMax: number | undefined;
  readonly retryBackoffMs: number | undefined;
  readonly strategy: 'single' | 'two-stage' | 'per-word';
  readonly maxQuestions: number | undefined;
  readonly maxOptions: number | undefined;
}

export function readJev(read: SettingsReader): JevSettings {
  return {
    apiKey: read.apiKey('typesafe.api-key') ?? (process.env.TYPESAFE_API_KEY?.trim() || undefined),
    endpoint: read.url('typesafe.endpoint'),
    model: read.text('typesafe.model'),
    connectTimeoutMs: read.integer('typesafe.connect-timeout-ms', { min: 1 }),
    readTimeoutMs: read.integer('typesafe.read-timeout-ms', { min: 1 }),
    retryMax: read.integer('typesafe.retry-max', { min: 0, max: 100 }),
    retryBackoffMs: read.integer('typesafe.retry-backoff-ms', { min: 1 }),
    strategy: read.choice('typesafe.routing.strategy', ['single', 'two-stage', 'per-word']) ?? 'single',
    maxQuestions: read.integer('typesafe.limits.max-questions', { min: 1 }),
    maxOptions: read.integer('typesafe.limits.max-options', { min: 3 }),
  };
}
