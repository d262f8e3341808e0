export type { RefusedCall, ToolOutcome } from './outcome';
export { anthropicTools } from './providers/anthropic';
export { openAiTools } from './providers/openai-chat';
export { openAiResponsesTools } from './providers/openai-responses';
export type { AnsweredCall, DefinitionOptions, Toolset } from './toolset';
