import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { getTsconfig, type TsConfigJson } from 'get-tsconfig';
import type { Jiti, TransformOptions } from 'jiti' with { 'resolution-mode': 'import' };
import type * as TypeScript from 'typescript';

import { userCacheDirectory } from '../config/user-cache';
import { lazy } from '../lazy';

const typescript = lazy<typeof TypeScript>(() => require('typescript'));

/** Turns a user's file into CommonJS. Loading the compilers takes a second, so the result is kept on disk. */
export function compile(file: TransformOptions, jiti: Jiti, version: string): string {
  const { source, filename = '' } = file;
  const needsTypeScript = file.ts === true || /@(?:Action|Argument)\(/.test(source);
  const project = needsTypeScript ? getTsconfig(dirname(filename))?.config : undefined;
  return cached([filename, file.async], [version, file, project?.compilerOptions], () =>
    jiti.transform({
      ...file,
      ts: false,
      source: needsTypeScript ? transpile(source, filename, project) : source,
    }),
  );
}

/** The last line is a digest of the inputs, so neither a stale file nor a half-written one is used. */
function cached(name: unknown, inputs: unknown, make: () => string): string {
  const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');
  const path = join(userCacheDirectory(), 'modules', `${digest(name)}.js`);
  const lastLine = `\n// ${digest(inputs)}`;
  try {
    const kept = readFileSync(path, 'utf8');
    if (kept.endsWith(lastLine)) return kept;
  } catch {
    // It has not been compiled yet.
  }
  const code = make() + lastLine;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  } catch {
    // A cache that cannot be written costs only time.
  }
  return code;
}

/**
 * The compiler's own emit is the only one that gives decorator metadata for every ordinary declaration. Decorators
 * and fields behave as the project's tsconfig.json says, so other decorators work as in the real build.
 */
function transpile(source: string, fileName: string, project: TsConfigJson | undefined): string {
  const ts = typescript();
  const { options } = ts.convertCompilerOptionsFromJson(project?.compilerOptions, dirname(fileName));
  const decoratesParameter = (node: TypeScript.Node): boolean =>
    (ts.isParameter(node) && !!ts.getDecorators(node)) || !!ts.forEachChild(node, decoratesParameter);
  // Standard decorators would drop a parameter's @Argument in silence.
  const isLegacy =
    !project ||
    options.experimentalDecorators === true ||
    decoratesParameter(ts.createSourceFile(fileName, source, ts.ScriptTarget.Latest));
  const { ES2022 } = ts.ScriptTarget;

  const { outputText, diagnostics = [] } = ts.transpileModule(source, {
    fileName: fileName.replace(/\.[cm]?[jt]s$/, '.ts'),
    reportDiagnostics: true,
    compilerOptions: {
      experimentalDecorators: isLegacy,
      emitDecoratorMetadata: isLegacy,
      useDefineForClassFields: options.useDefineForClassFields ?? (options.target ?? ES2022) >= ES2022,
      module: ts.ModuleKind.Preserve,
      target: ES2022,
    },
  });
  const [problem] = diagnostics;
  if (!problem) return outputText;
  const line = (problem.file?.getLineAndCharacterOfPosition(problem.start ?? 0).line ?? 0) + 1;
  throw new SyntaxError(`${fileName}:${line}: ${ts.flattenDiagnosticMessageText(problem.messageText, ' ')}`);
}
