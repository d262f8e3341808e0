import { join } from 'node:path';
import ts from 'typescript';

test('the result type follows from each kind of schema', () => {
  const [root, file] = [join(__dirname, '../..'), join(__dirname, 'inferred-types.ts')];
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram([file], ts.parseJsonConfigFileContent(config, ts.sys, root).options);
  const problems = program
    .getSemanticDiagnostics(program.getSourceFile(file))
    .map(({ file, start, messageText }) => [
      file?.getLineAndCharacterOfPosition(start!),
      ts.flattenDiagnosticMessageText(messageText, '\n'),
    ]);
  expect(problems).toEqual([]);
}, 180_000);
