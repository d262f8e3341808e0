import { realpathSync } from 'node:fs';
import { join } from 'node:path';

import type * as JitiPackage from 'jiti' with { 'resolution-mode': 'import' };

import { DispatcherError, isDispatcherError, messageOf } from '../errors';
import { lazy } from '../lazy';
import { compile } from './compile';

export type ModuleExports = Readonly<Record<string, unknown>>;

const jiti = lazy<typeof JitiPackage>(() => require('jiti'));
const manifest = require('../../package.json') as { name: string; version: string; exports: object };

/** One loader for the process, so that two modules share what they both import. */
let loader: JitiPackage.Jiti | undefined;

/** Loads a user's `.ts` or `.js` file, with no build step. */
export async function loadModule(path: string): Promise<ModuleExports> {
  try {
    const file = realpathSync.native(path);
    return await evaluate((loader ??= createLoader(file)), file);
  } catch (error) {
    if (isDispatcherError(error)) throw error;
    throw new DispatcherError('MODULE_LOAD_FAILED', `Cannot load ${path}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** `require` is quicker and also works inside jest, so only top-level `await` gets `import`. */
function evaluate(load: JitiPackage.Jiti, path: string): ModuleExports | Promise<ModuleExports> {
  try {
    return (load as (id: string) => ModuleExports)(path);
  } catch (error) {
    if (!/await is only valid|top-level await/.test(messageOf(error))) throw error;
    return load.import<ModuleExports>(path);
  }
}

function createLoader(from: string): JitiPackage.Jiti {
  // Wherever a module lies, the package that it imports is the one that is running it.
  const virtualModules = {};
  for (const entry of Object.keys(manifest.exports).filter((path) => !path.endsWith('.json'))) {
    const get = (): unknown => require(join(__dirname, '..', entry, 'index'));
    Object.defineProperty(virtualModules, manifest.name + entry.slice(1), { get, enumerable: true });
  }
  // jiti's own cache would not notice a change to tsconfig.json, so `compile` keeps one.
  const plain = jiti().createJiti(from, { fsCache: false });
  return jiti().createJiti(from, {
    transform: (file) => ({ code: compile(file, plain, manifest.version) }),
    virtualModules,
    fsCache: false,
    tsconfigPaths: from,
    interopDefault: false,
  });
}
