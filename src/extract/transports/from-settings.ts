import type { LlmSettings } from '../../config/sections/engines';
import { DispatcherError } from '../../errors';
import type { Transport } from '../core/transport';
import { anthropicTransport } from './anthropic';
import { ollamaTransport } from './ollama';
import { openAiTransport } from './openai';

/** The transport that `typesafe.llm.*` describes. `maxAttempts` and `maxTokens` are options of each extraction. */
export function transportFromSettings({
  provider,
  model,
  baseUrl,
  apiKey,
  mode,
  timeoutMs,
}: Partial<LlmSettings>): Transport {
  if (!provider) {
    throw new DispatcherError(
      'INVALID_SETTINGS',
      'No chat model is set up. Set typesafe.llm.provider to openai, anthropic or ollama, and typesafe.llm.model.',
    );
  }
  if (!model)
    throw new DispatcherError(
      'INVALID_SETTINGS',
      `Set typesafe.llm.model to the name of a model of ${provider}.`,
    );
  const options = { model, baseUrl, apiKey, timeoutMs };
  if (provider === 'ollama') return ollamaTransport({ ...options, mode });

  // A server of one's own often needs no key.
  if (!apiKey && !baseUrl) {
    const example = `typesafe.llm.api-key=$_${provider.toUpperCase()}_API_KEY`;
    throw new DispatcherError(
      'MISSING_API_KEY',
      `The provider ${provider} needs an API key. Set ${example}, and that environment variable.`,
    );
  }
  if (provider === 'openai') return openAiTransport({ ...options, mode });
  if (mode === 'json') {
    throw new DispatcherError(
      'INVALID_SETTINGS',
      'Anthropic has no JSON mode. Set typesafe.llm.mode to native or prompt.',
    );
  }
  return anthropicTransport({ ...options, mode });
}
