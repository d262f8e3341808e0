import type { SettingsReader } from '../settings-reader';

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
