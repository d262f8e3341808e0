import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A part of the corpus beside the checkout. It is not in the project, so even a strict run may skip for want of it. */
export function corpusPart(name: string) {
  const folder = join(__dirname, '../../../shared/corpus', name);
  if (existsSync(folder)) return { folder, describeWithIt: describe };
  process.stderr.write(`Skipping the tests on the ${name} corpus, which is not in ${folder}.\n`);
  return { folder, describeWithIt: describe.skip };
}
