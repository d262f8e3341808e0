import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import type { Jiti, TransformOptions, TransformResult } from 'jiti' with { 'resolution-mode': 'import' };

import { DispatcherError, isDispatcherError, messageOf } from '../errors';
import { compileFrom, type Compiler, PlainModules } from './plain-modules';
import { userCacheDirectory } from './user-cache';

export type ModuleExports = Readonly<Record<string, unknown>>;

const manifest = require('../../package.json') as { name: string; version: string; exports: object };

/** Wherever a module lies, the package that it imports is the one that is running it. */
const packageEntries = {};
for (const entry of Object.keys(manifest.exports).filter((path) => !path.endsWith('.json'))) {
  const get = (): unknown => require(join(__dirname, '..', entry, 'index'));
  Object.defineProperty(packageEntries, manifest.name + entry.slice(1), { get, enumerable: true });
}

let firstModule: string | undefined;
let loader: Jiti | undefined;

/** Loads a user's `.ts` or `.js` file, with no build step. */
export async function loadModule(path: string): Promise<ModuleExports> {
  try {
    firstModule ??= path;
    const file = realpathSync.native(path);
    const kept = plainModules().run(file) as ModuleExports | undefined;
    return kept ?? (await evaluate((loader ??= createLoader(firstModule)), file));
  } catch (error) {
    if (isDispatcherError(error)) throw error;
    throw new DispatcherError('MODULE_LOAD_FAILED', `Cannot load ${path}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** Fills the caches that `loadModule` reads, and runs nothing. */
export function precompile(paths: readonly string[]): void {
  for (const file of paths.map((path) => realpathSync.native(path))) {
    const compiler = compilerOf((loader ??= createLoader(file)));
    Array.from(compileFrom(file, compiler));
    plainModules().keep(file, compiler);
  }
}

/** `require` is quicker and also works inside jest, so only top-level `await` gets `import`. */
function evaluate(jiti: Jiti, path: string): ModuleExports | Promise<ModuleExports> {
  try {
    const exported = (jiti as (id: string) => ModuleExports)(path);
    plainModules().keep(path, compilerOf(jiti));
    return exported;
  } catch (error) {
    if (!/await is only valid|top-level await/.test(messageOf(error))) throw error;
    return jiti.import<ModuleExports>(path);
  }
}

function compilerOf(jiti: Jiti): Compiler {
  return {
    compile: (source, filename) => jiti.transform({ source, filename, ts: true }),
    resolve: (id, importer) => fileURLToPath(jiti.esmResolve(id, importer)),
  };
}

/** One loader for the process, so that two modules share what they both import. */
function createLoader(from: string): Jiti {
  const { createJiti } = require('jiti') as typeof import('jiti');
  const transform = (options: TransformOptions): TransformResult => {
    const { transpile } = require('./transpile') as typeof import('./transpile');
    const needsCompiler = options.ts === true || /@(?:Action|Argument)\(/.test(options.source);
    const source = needsCompiler ? transpile(options.source, options.filename ?? '') : options.source;
    return { code: createJiti(from, { fsCache: false }).transform({ ...options, source, ts: false }) };
  };
  return createJiti(from, {
    transform,
    virtualModules: packageEntries,
    fsCache: cacheFolder(),
    tsconfigPaths: from,
    interopDefault: false,
  });
}

function plainModules(): PlainModules {
  return new PlainModules(join(cacheFolder(), 'plain'), packageEntries);
}

/** Not jiti's own folder, where other tools keep the same files compiled without metadata. */
function cacheFolder(): string {
  return join(userCacheDirectory(), 'modules', manifest.version);
}
