import type { JsonObject } from './json';
import type { Dialect } from './lower/dialects';
import type { StopReason, TokenUsage } from './report';

export type Capabilities =
  | {
      /** The provider constrains decoding to a schema. */
      readonly mode: 'native';
      readonly dialect: Dialect;
      /** Also describe the schema in the prompt, for servers that never show it to the model. */
      readonly schemaInPrompt?: boolean;
    }
  /** `json`: the provider guarantees a JSON object, of any shape. `prompt`: it guarantees nothing. */
  | { readonly mode: 'json' | 'prompt' };

export interface Message {
  readonly role: 'user' | 'assistant';
  readonly content: string;
}

export interface ModelRequest {
  readonly system: string;
  /** Always ends with a user message. */
  readonly messages: readonly Message[];
  readonly format:
    { readonly mode: 'native'; readonly schema: JsonObject } | { readonly mode: 'json' | 'prompt' };
  readonly maxTokens?: number;
}

export interface ModelReply {
  readonly text: string;
  readonly stop: StopReason;
  readonly usage?: TokenUsage;
  readonly model?: string;
}

/** Carries requests to a chat model. */
export interface Transport {
  readonly capabilities: Capabilities;
  send(request: ModelRequest, signal?: AbortSignal): Promise<ModelReply>;
  /** The chunks' texts are joined, and any other field replaces the one before. Without a `stop`, the reply counts as cut off. */
  stream?(request: ModelRequest, signal?: AbortSignal): AsyncIterable<Partial<ModelReply>>;
}

export interface SyncTransport {
  readonly capabilities: Capabilities;
  sendSync(request: ModelRequest): ModelReply;
}
