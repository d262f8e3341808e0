import { join } from 'node:path';

import type { Jiti, TransformOptions, TransformResult } from 'jiti' with { 'resolution-mode': 'import' };

import { DispatcherError, isDispatcherError, messageOf } from '../errors';
import { userCacheDirectory } from './user-cache';

export type ModuleExports = Readonly<Record<string, unknown>>;

let loader: Jiti | undefined;

/** Loads a user's `.ts` or `.js` file, with no build step. */
export async function loadModule(path: string): Promise<ModuleExports> {
  try {
    return await evaluate((loader ??= createLoader(path)), path);
  } catch (error) {
    if (isDispatcherError(error)) throw error;
    throw new DispatcherError('MODULE_LOAD_FAILED', `Cannot load ${path}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** `require` is quicker and also works inside jest, so only top-level `await` gets `import`. */
function evaluate(jiti: Jiti, path: string): ModuleExports | Promise<ModuleExports> {
  try {
    return (jiti as (id: string) => ModuleExports)(path);
  } catch (error) {
    if (!/await is only valid|top-level await/.test(messageOf(error))) throw error;
    return jiti.import<ModuleExports>(path);
  }
}

/** One loader for the process, so that two modules share what they both import. */
function createLoader(firstModule: string): Jiti {
  const { createJiti } = require('jiti') as typeof import('jiti');
  const { name, version, exports } = require('../../package.json') as {
    name: string;
    version: string;
    exports: object;
  };

  const transform = (options: TransformOptions): TransformResult => {
    const { transpile } = require('./transpile') as typeof import('./transpile');
    const needsCompiler = options.ts === true || /@(?:Action|Argument)\(/.test(options.source);
    const source = needsCompiler ? transpile(options.source, options.filename ?? '') : options.source;
    return { code: createJiti(firstModule, { fsCache: false }).transform({ ...options, source, ts: false }) };
  };
  // Wherever a module lies, the package that it imports is the one that is running it.
  const virtualModules = {};
  for (const entry of Object.keys(exports).filter((path) => !path.endsWith('.json'))) {
    const get = (): unknown => require(join(__dirname, '..', entry, 'index'));
    Object.defineProperty(virtualModules, name + entry.slice(1), { get, enumerable: true });
  }
  // Not jiti's own folder, where other tools keep the same files compiled without metadata.
  const fsCache = join(userCacheDirectory(), 'modules', version);
  return createJiti(firstModule, {
    transform,
    virtualModules,
    fsCache,
    tsconfigPaths: firstModule,
    interopDefault: false,
  });
}
