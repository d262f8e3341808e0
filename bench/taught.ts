/** What teaching gains: the first cases of each action are given as examples, and the rest are measured. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Split {
  readonly taught: string;
  readonly rest: string;
}

export async function withSplit<T>(
  cases: string,
  each: number,
  use: (files: Split) => Promise<T>,
): Promise<T> {
  const counts = new Map<string | null, number>();
  const lines = { taught: [] as string[], rest: [] as string[] };
  for (const line of readFileSync(cases, 'utf8').split('\n').filter(Boolean)) {
    const { action } = JSON.parse(line) as { action: string | null };
    const count = (counts.get(action) ?? 0) + 1;
    counts.set(action, count);
    lines[action !== null && count <= each ? 'taught' : 'rest'].push(line);
  }
  const folder = mkdtempSync(join(tmpdir(), 'taught-'));
  const files = { taught: join(folder, 'taught.jsonl'), rest: join(folder, 'rest.jsonl') };
  writeFileSync(files.taught, lines.taught.join('\n'));
  writeFileSync(files.rest, lines.rest.join('\n'));
  return use(files).finally(() => rmSync(folder, { recursive: true }));
}
