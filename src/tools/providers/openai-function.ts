import { lowerSchema } from '../../extract';
import type { Tool } from '../toolbox';

export interface OpenAiFunction {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  strict?: boolean;
}

/** A schema that is past the limits of strict mode is sent whole, without it. */
export function openAiFunction({ name, description, schema }: Tool, isStrict: boolean): OpenAiFunction {
  const lowered = isStrict ? lowerSchema(schema, 'openai') : undefined;
  if (!lowered || lowered.recommendPromptFallback) return { name, description, parameters: schema };
  return { name, description, parameters: lowered.schema, strict: true };
}
