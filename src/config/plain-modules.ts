/**
 * Loading jiti takes longer than starting Node. TypeScript that imports only Node, this package and more such
 * files does not need it twice: what jiti made of it is kept, and runs directly until a source changes.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';

interface Compiled {
  readonly source: string;
  readonly code: string;
  /** The file that each relative import stands for. */
  readonly imports: Readonly<Record<string, string>>;
}

/** A module and every file that it imports, by path. */
type Graph = Record<string, Compiled>;

export interface Compiler {
  compile(source: string, file: string): string;
  resolve(id: string, importer: string): string;
}

/** Every use of the loader in compiled code. Only the simplest kind captures an id. */
const LOADER_USE = /\brequire\("([^"]+)"\)|\brequire\b|\bjiti[A-Z]/g;
const MODULE_SCOPE = ['exports', 'require', 'module', '__filename', '__dirname'];

/** Compiles, and does not run, a `.ts` file and those that it imports by relative paths. `others` is all else that each loads. */
export function* compileFrom(
  path: string,
  compiler: Compiler,
): Generator<Compiled & { readonly file: string; readonly others: readonly string[] }> {
  const files = new Set([path].filter(isTypeScript));
  for (const file of files) {
    const source = readFileSync(file, 'utf8');
    const code = compiler.compile(source, file);
    const imports: Record<string, string> = {};
    const others: string[] = [];
    for (const [, id = ''] of code.matchAll(LOADER_USE)) {
      const target = id.startsWith('.') ? compiler.resolve(id, file) : '';
      if (isTypeScript(target)) files.add((imports[id] = target));
      else others.push(id);
    }
    yield { file, source, code, imports, others };
  }
}

function isTypeScript(path: string): boolean {
  return path.endsWith('.ts');
}

export class PlainModules {
  constructor(
    private readonly folder: string,
    private readonly packageEntries: Readonly<Record<string, unknown>>,
  ) {}

  /** The module's exports, or nothing where it has not been kept as it now stands. */
  run(path: string): object | undefined {
    const graph = this.#read(path);
    if (!graph) return undefined;
    const started = new Map<string, { exports: object }>();

    const load = (file: string): object => {
      // jiti looks in `require.cache` too, so a file runs once, whichever of the two comes to it first.
      const known = started.get(file) ?? require.cache[file];
      if (known) return known.exports as object;
      const { code, imports } = graph[file] as Compiled;
      const module = { id: file, filename: file, exports: {} };
      started.set(file, module);
      const importOne = (id: string): unknown =>
        imports[id] ? load(imports[id]) : (this.packageEntries[id] ?? require(id));
      const scope = [module.exports, importOne, module, file, dirname(file)];
      Reflect.apply(compileFunction(code, MODULE_SCOPE, { filename: file }), undefined, scope);
      require.cache[file] = Object.assign(module, { loaded: true }) as NodeJS.Module;
      return module.exports;
    };
    return load(path);
  }

  /** Keeps a module, if it is plain. */
  keep(path: string, compiler: Compiler): void {
    try {
      const graph: Graph = {};
      for (const { file, others, ...compiled } of compileFrom(path, compiler)) {
        if (!others.every((id) => isBuiltin(id) || id in this.packageEntries)) return;
        graph[file] = compiled;
      }
      if (!(path in graph)) return;
      mkdirSync(dirname(this.#fileFor(path)), { recursive: true });
      writeFileSync(this.#fileFor(path), JSON.stringify(graph));
    } catch {
      // A cache that cannot be written costs only time.
    }
  }

  /** A half-written file is not JSON, so processes share the folder without a lock. */
  #read(path: string): Graph | undefined {
    try {
      const graph = JSON.parse(readFileSync(this.#fileFor(path), 'utf8')) as Graph;
      const isCurrent = Object.entries(graph).every(
        ([file, { source }]) => readFileSync(file, 'utf8') === source,
      );
      return isCurrent && path in graph ? graph : undefined;
    } catch {
      return undefined;
    }
  }

  #fileFor(path: string): string {
    return join(this.folder, `${path.replace(':', '')}.json`);
  }
}
