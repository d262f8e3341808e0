import { dirname } from 'node:path';

import ts from 'typescript';

/** The compiler's own emit is the only one that gives decorator metadata for every ordinary declaration. */
export function transpile(source: string, fileName: string): string {
  const { outputText, diagnostics = [] } = ts.transpileModule(source, {
    fileName: fileName.replace(/\.[cm]?[jt]s$/, '.ts'),
    reportDiagnostics: true,
    compilerOptions: {
      ...classSemantics(source, fileName),
      module: ts.ModuleKind.Preserve,
      target: ts.ScriptTarget.ES2022,
    },
  });
  const [problem] = diagnostics;
  if (!problem) return outputText;
  const line = (problem.file?.getLineAndCharacterOfPosition(problem.start ?? 0).line ?? 0) + 1;
  throw new SyntaxError(`${fileName}:${line}: ${ts.flattenDiagnosticMessageText(problem.messageText, ' ')}`);
}

/** Decorators and fields behave as the nearest tsconfig.json says, so other decorators work as in the real build. */
function classSemantics(source: string, fileName: string): ts.CompilerOptions {
  const configFile = ts.findConfigFile(dirname(fileName), (file) => ts.sys.fileExists(file));
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => undefined };
  const options = configFile ? ts.getParsedCommandLineOfConfigFile(configFile, {}, host)?.options : undefined;
  // Standard decorators would drop a parameter's @Argument in silence.
  const isLegacy =
    !options ||
    options.experimentalDecorators === true ||
    decoratesParameter(ts.createSourceFile(fileName, source, ts.ScriptTarget.Latest));
  const target = options?.target ?? ts.ScriptTarget.ES2022;
  return {
    experimentalDecorators: isLegacy,
    emitDecoratorMetadata: isLegacy,
    useDefineForClassFields: options?.useDefineForClassFields ?? target >= ts.ScriptTarget.ES2022,
  };
}

function decoratesParameter(node: ts.Node): boolean {
  if (ts.isParameter(node) && ts.getDecorators(node)) return true;
  return ts.forEachChild(node, decoratesParameter) ?? false;
}
