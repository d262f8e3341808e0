import type { SettingsReader } from '../settings-reader';

const ELICITATION = 'typesafe.mcp.elicitation';

export interface McpSettings {
  /** Whether a client is trusted to put a held call before the person, and to report their answer. */
  readonly elicitation: boolean;
}

export function readMcp(read: SettingsReader): McpSettings {
  read.requireVariable(ELICITATION);
  return { elicitation: read.flag(ELICITATION) ?? true };
}
