import '../unbundled';

export type { RefusedCall, ToolOutcome } from './outcome';
export { anthropicTools } from './anthropic';
export { openAiResponsesTools, openAiTools } from './openai';
export type { AnsweredCall, DefinitionOptions, Toolset } from './toolset';
