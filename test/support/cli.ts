import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';

import { run } from '../../src/cli/run';

export const projectRoot = join(__dirname, '../..');

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder with these files, removed after the suite. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'typesafe-test-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs a command line in this process. Give `--config`, or it reads the demo's settings. */
export async function runCli(argv: string[], { stdin = '' as string | Buffer } = {}) {
  const printed = { stdout: '', stderr: '' };
  const capture = (name: keyof typeof printed) =>
    new PassThrough({ encoding: 'utf8' }).on('data', (text) => (printed[name] += text));
  const terminal = {
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: capture('stdout'),
    stderr: capture('stderr'),
  };
  const status = await run(argv, terminal);
  await new Promise(setImmediate);
  return {
    status,
    ...printed,
    get json() {
      return JSON.parse(printed.stdout);
    },
  };
}
