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
  readonly maxRequestBytes: number | undefined;
}

/** The official SDK's variables, read as it reads them. A setting or an option wins over each. */
export function jevEnvironment(): Pick<JevSettings, 'apiKey' | 'endpoint' | 'model'> {
  const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;
  const baseUrl = variable('TYPESAFE_BASE_URL');
  return {
    apiKey: variable('TYPESAFE_API_KEY'),
    endpoint: baseUrl && `${baseUrl.replace(/\/+$/, '')}/v1/systemone`,
    model: variable('TYPESAFE_DEFAULT_MODEL'),
  };
}

export function readJev(read: SettingsReader): JevSettings {
  const environment = jevEnvironment();
  return {
    apiKey: read.apiKey('typesafe.api-key') ?? environment.apiKey,
    endpoint: read.url('typesafe.endpoint') ?? environment.endpoint,
    model: read.text('typesafe.model') ?? environment.model,
    connectTimeoutMs: read.integer('typesafe.connect-timeout-ms', { min: 1 }),
    readTimeoutMs: read.integer('typesafe.read-timeout-ms', { min: 1 }),
    retryMax: read.integer('typesafe.retry-max', { min: 0, max: 100 }),
    retryBackoffMs: read.integer('typesafe.retry-backoff-ms', { min: 1 }),
    strategy: read.choice('typesafe.routing.strategy', ['single', 'two-stage', 'per-word']) ?? 'single',
    maxQuestions: read.integer('typesafe.limits.max-questions', { min: 1 }),
    maxOptions: read.integer('typesafe.limits.max-options', { min: 3 }),
    maxRequestBytes: read.integer('typesafe.limits.max-request-bytes', { min: 2000 }),
  };
}

/** What is undefined takes the encoder's or the engine's own default. */
export interface LocalSettings {
  readonly model: string | undefined;
  readonly cacheDirectory: string | undefined;
  readonly hubUrl: string | undefined;
  readonly runtime: 'web' | 'node' | undefined;
  readonly threads: number | undefined;
  readonly queueSize: number | undefined;
}

export function readLocal(read: SettingsReader): LocalSettings {
  return {
    model: read.text('typesafe.local.encoder'),
    cacheDirectory: read.text('typesafe.local.cache-dir'),
    hubUrl: read.url('typesafe.local.hub-url'),
    runtime: read.choice('typesafe.local.runtime', ['web', 'node']),
    threads: read.integer('typesafe.local.threads', { min: 1, max: 64 }),
    queueSize: read.integer('typesafe.local.queue-size', { min: 1 }),
  };
}

export interface LlmSettings {
  readonly provider: 'openai' | 'anthropic' | 'ollama' | undefined;
  readonly model: string | undefined;
  readonly baseUrl: string | undefined;
  readonly apiKey: string | undefined;
  readonly mode: 'native' | 'json' | 'prompt' | undefined;
  readonly maxAttempts: number | undefined;
  readonly maxTokens: number | undefined;
  readonly timeoutMs: number | undefined;
}

export function readLlm(read: SettingsReader): LlmSettings {
  return {
    provider: read.choice('typesafe.llm.provider', ['openai', 'anthropic', 'ollama']),
    model: read.text('typesafe.llm.model'),
    baseUrl: read.url('typesafe.llm.base-url'),
    apiKey: read.apiKey('typesafe.llm.api-key'),
    mode: read.choice('typesafe.llm.mode', ['native', 'json', 'prompt']),
    maxAttempts: read.integer('typesafe.llm.max-attempts', { min: 1, max: 100 }),
    maxTokens: read.integer('typesafe.llm.max-tokens', { min: 1 }),
    timeoutMs: read.integer('typesafe.llm.timeout-ms', { min: 1 }),
  };
}
