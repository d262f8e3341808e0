import './needs-require';

export { type DecodeOptions, decodeReply, decodeValue } from './decode-reply';
export { ExtractionError } from './extraction-error';
export { diffValues, type GoldenSummary, runGoldenSet } from './golden-set';
export { lowerSchema, renderSchema } from './lower-schema';
export { createSession, extract, type ExtractOptions, extractSync, extractWithReport } from './run';
export { type ExtractionStream, extractStream } from './stream';
export { type AnthropicOptions, anthropicTransport } from './transports/anthropic';
export { transportFromSettings } from './transports/from-settings';
export { langChainTransport } from './transports/langchain';
export { type OllamaOptions, ollamaTransport } from './transports/ollama';
export { type OpenAiOptions, openAiTransport } from './transports/openai';

export type { SemanticValidator } from './core/checks';
export type { Dialect } from './core/lower/dialects';
export type { LoweredSchema } from './core/lower/lower';
export type {
  AlignmentNote,
  Attempt,
  Decoded,
  Extraction,
  ExtractionReport,
  FieldError,
  RepairNote,
  TokenUsage,
} from './core/report';
export type { Step } from './core/session';
export type { Capabilities, ModelReply, ModelRequest, SyncTransport, Transport } from './core/transport';
export type { DeepPartial, Infer, Schema } from './schemas/infer';
