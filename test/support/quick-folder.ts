import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * A new folder for a store that syncs every write, in memory where the system has such a place. A sync guards
 * against a power cut, which no test causes, and on a busy disk each takes a good part of a second.
 */
export function quickFolder(prefix: string) {
  return mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), prefix));
}
