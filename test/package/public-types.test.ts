import { join, relative } from 'node:path';

import ts from 'typescript';

import { exports as entries } from '../../package.json';
import { projectRoot } from '../support/cli';

const dist = join(projectRoot, 'dist');

/** Each entry's exported names, then every declaration that they lead to, without comments. */
function publicTypes() {
  const files = Object.entries(entries).flatMap(([entry, target]) =>
    typeof target === 'string' ? [] : [[entry, join(projectRoot, target.types)]],
  );
  const program = ts.createProgram(
    files.map(([, file]) => file),
    { module: ts.ModuleKind.Node20, types: [], noLib: true },
  );
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = new Set<ts.Node>();

  const follow = (symbol: ts.Symbol | undefined) => {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const found of target?.declarations ?? []) {
      const declaration = ts.isVariableDeclaration(found) ? found.parent.parent : found;
      const isOurs = !relative(dist, declaration.getSourceFile().fileName).startsWith('..');
      if (
        !isOurs ||
        !declaration.parent ||
        !ts.isSourceFile(declaration.parent) ||
        declarations.has(declaration)
      )
        continue;
      declarations.add(declaration);
      visit(declaration);
    }
  };
  const visit = (node: ts.Node): void =>
    ts.isIdentifier(node) ? follow(checker.getSymbolAtLocation(node)) : ts.forEachChild(node, visit);

  const names = files.map(([entry, file]) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
    exported.forEach(follow);
    return [entry, exported.map(({ name }) => name).sort()];
  });
  const printed = [...declarations].map((node) =>
    printer
      .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
      .replace(/^(?:export |declare )+/, ''),
  );
  return { names: Object.fromEntries(names), declarations: printed.sort().join('\n') };
}

// Programs that were written against a release must keep working. After an addition, run `npm test -- -u`.
test('the public types change only on purpose', () => {
  const { names, declarations } = publicTypes();
  expect(names).toMatchSnapshot('names');
  expect(declarations).toMatchSnapshot('declarations');
});
