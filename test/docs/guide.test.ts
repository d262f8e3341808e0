import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { folderWith, projectRoot } from '../support/cli';
import { describeWithRedis } from '../support/describe-with';
import { describeWithEncoder } from '../support/encoder';
import { freePort, startRedis } from '../support/servers';
import { promisedOutput } from './promised-output';

const guide = readFileSync(join(projectRoot, 'docs/guide.md'), 'utf8');
const blocks = (language: string) =>
  Array.from(guide.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), ([, code]) => code);
const PROMISE = /^# prints: .+/gm;
const MARK = '-- next --';

/** What the first block leaves, with links in place of an install, which `npm run test:install` does in earnest. */
function installedShop() {
  const folder = folderWith({ 'package.json': '{}' });
  cpSync(join(projectRoot, 'examples/shop'), folder, { recursive: true });
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(projectRoot, join(folder, 'node_modules/tinystruct-typesafe'));
  symlinkSync(join(projectRoot, 'bin/dispatcher'), join(folder, 'node_modules/.bin/dispatcher'));
  for (const name of ['zod', 'node-sqlite3-wasm', 'jose'])
    symlinkSync(join(projectRoot, 'node_modules', name), join(folder, 'node_modules', name));
  return folder;
}

test("the excerpt is the shop's own code", () => {
  expect(readFileSync(join(projectRoot, 'examples/shop/orders.ts'), 'utf8')).toContain(
    blocks('ts fragment')[0],
  );
});

describeWithEncoder('the guide', () =>
  describeWithRedis('step by step', () => {
    test('prints what it says', async () => {
      const redis = await startRedis();
      const steps = blocks('sh').join('');
      const script = steps
        .replaceAll('8080', String(await freePort()))
        .replace('localhost:6379', `127.0.0.1:${redis.port}`)
        .replaceAll('npx dispatcher', 'node_modules/.bin/dispatcher')
        .replace(PROMISE, `echo '${MARK}'`);
      const { stdout } = await promisify(execFile)('bash', ['-c', script], {
        cwd: installedShop(),
        // A developer's own key would send the sentences to the hosted model.
        env: { ...process.env, TYPESAFE_API_KEY: undefined },
      }).finally(() => redis.stop());

      expect(stdout.replace(/\s+/g, ' ').split(MARK).slice(0, -1)).toEqual(
        steps.match(PROMISE)!.map((promise) => expect.stringMatching(promisedOutput(promise)!)),
      );
    }, 240_000);
  }),
);
