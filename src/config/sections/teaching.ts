import type { SettingsReader } from '../settings-reader';

export const EXAMPLES = 'typesafe.examples';
export const CORRECTIONS_ENABLED = 'typesafe.corrections.enabled';
const DAY_MS = 24 * 60 * 60 * 1000;

export interface TeachingSettings {
  /** Of examples, in the format that `eval` reads. */
  readonly files: readonly string[];
  /** Undefined where none are kept. */
  readonly corrections: { readonly retentionMs: number } | undefined;
}

export function readTeaching(read: SettingsReader): TeachingSettings {
  // The files may teach refusals.
  read.requireVariable(EXAMPLES);
  const days = read.integer('typesafe.corrections.retention-days', { min: 1, max: 3650 }) ?? 30;
  return {
    files: read.list(EXAMPLES, /[;,]/).flatMap((path) => read.filePath(EXAMPLES, path) ?? []),
    corrections: read.flag(CORRECTIONS_ENABLED) ? { retentionMs: days * DAY_MS } : undefined,
  };
}
