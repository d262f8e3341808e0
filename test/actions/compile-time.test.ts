import { join } from 'node:path';

import ts from 'typescript';

const PRELUDE = `
import { Action, ActionRegistry, Argument } from 'tinystruct-typesafe';
import { z } from 'zod';
const Changes = z.object({ city: z.string(), seats: z.string().transform(Number) });
class Dto { city = ''; }
enum Role { ADMIN = 'admin', VIEWER = 'viewer' }
enum Other { X = 'x' }
enum Level { LOW, HIGH }
const about = { name: 'a', description: 'd' } as const;
const k = { key: 'k', description: 'd' } as const;
`;

/** A spec's own fields, the parameter that takes it, and whether they fit. */
const PAIRS: [string, string, boolean][] = [
  ['', 'p: string', true],
  ['', 'p: number', false],
  ['', 'p: Role', false],
  ['', 'p?: string', true],
  ['optional: true', 'p?: string', true],
  ['optional: true', 'p: string', false],
  ["type: 'integer'", 'p: number', true],
  ["type: 'integer'", 'p: Level', false],
  ["type: 'boolean'", 'p: boolean', true],
  ["type: 'date'", 'p: Date', true],
  ["type: 'date'", 'p: string', false],
  ["type: 'enum', values: Role", 'p: Role', true],
  ["type: 'enum', values: Level", 'p: Level', true],
  ["type: 'enum', values: Other", 'p: Role', false],
  ["type: 'enum', values: ['a', 'b']", "p: 'a' | 'b'", true],
  ["type: 'enum', values: ['a', 'b', 'c']", "p: 'a' | 'b'", false],
  ["type: 'enum', values: [{ name: 'Acme', value: 7 }]", 'p: number', true],
  ["type: 'enum', values: async (call) => [call.action]", 'p: string', true],
  ["type: 'enum-set', values: Role", 'p: Set<Role>', true],
  ["type: 'enum-set', values: Role", 'p: ReadonlySet<Role>', true],
  ["type: 'enum-set', values: Role", 'p: Role[]', false],
  ["type: 'enum-list', values: Role", 'p: readonly Role[]', true],
  ['values: Role', 'p: Role', false],
  ['many: true', 'p: readonly string[]', true],
  ['many: true', 'p: string', false],
  ['', 'p: string[]', false],
  ["type: 'integer', many: true", 'p: number[]', true],
  ["type: 'integer', many: true", 'p: Level[]', false],
  ["type: 'date', many: true", 'p: string[]', false],
  ["type: 'boolean', many: true", 'p: boolean[]', false],
  ["type: 'json'", 'p: object', false],
  ['lookup: async (text, call) => [{ name: text, value: call.action.length }]', 'p: number', true],
  ['lookup: async (text) => [{ name: text, value: 7 }]', 'p: string', false],
  ['lookup: (text) => [{ name: text, value: 7 }], many: true', 'p: number[]', true],
  ['lookup: (text) => [text]', 'p: string', false],
];

const EITHER_MODE: [string, boolean][] = [
  ...PAIRS.flatMap(([fields, parameter, fits]): [string, boolean][] => [
    [`class C { @Action({ ...about, arguments: [{ ...k, ${fields} }] }) m(${parameter}) {} }`, fits],
    [`class C { @Argument({ ...k, ${fields} }) ${parameter.replace('p:', 'p!:')} }`, fits],
  ]),
  ['class C { @Action(about) async m() { return 1; } }', true],
  ['class C { @Action({ ...about, arguments: [k] }) private m(p: string, q = 1) {} }', true],
  ['class C { @Action({ ...about, arguments: [k] }) m() {} }', false],
  ['class C { @Action({ ...about, arguments: [k] }) m(p: string, q: string) {} }', false],
  ['class C { @Action({ ...about, input: Changes }) m(p: z.output<typeof Changes>) {} }', true],
  ['class C { @Action({ ...about, input: Changes }) m(p: z.input<typeof Changes>) {} }', false],
  ['class C { @Action({ ...about, input: Changes }) m() {} }', false],
  ['class C { @Action({ ...about, input: Dto }) m(p: { town: string }) {} }', false],
  ['class C { @Action({ ...about, arguments: [k], input: Dto }) m(id: string, p: Dto) {} }', true],
  ['class C { @Action({ ...about, arguments: [k], input: Dto }) m(p: Dto, id: string) {} }', false],
  ['class C { @Action({ ...about, arguments: [k], input: Dto }) m(id: string) {} }', false],
  [
    'new ActionRegistry().define({ ...about, arguments: [k], input: Changes }, (a) => a.k.repeat(a.seats));',
    true,
  ],
  ['new ActionRegistry().define({ ...about, input: Changes }, ({ other }) => other);', false],
  ['new ActionRegistry().define(about, ({ other }) => other);', false],
  [
    "new ActionRegistry().define({ ...about, arguments: [{ ...k, type: 'enum', values: async ({ action }) => [action] }] }, ({ k }) => k.length);",
    true,
  ],
  [
    'new ActionRegistry().define({ ...about, arguments: [{ ...k, lookup: (text) => [{ name: text.trim(), value: 7 }] }] }, ({ k }) => k.toFixed());',
    true,
  ],
  ...(['k.toFixed()', 'k.trim()'] as const).map((use): [string, boolean] => [
    `new ActionRegistry().define({ ...about, arguments: [{ ...k, type: 'enum', values: async ({ context }) => [{ name: String(context?.team), value: 7 }] }] }, ({ k }) => ${use});`,
    use === 'k.toFixed()',
  ]),
  ['class C { @Action(about) m = () => {}; }', false],
  [
    `new ActionRegistry().define({ ...about, arguments: [{ ...k, type: 'enum-set', values: Role }] }, ({ k }) => k.has(Role.ADMIN));`,
    true,
  ],
  [
    'new ActionRegistry().define({ ...about, arguments: [{ ...k, optional: true }] }, ({ k }) => k.length);',
    false,
  ],
  ['new ActionRegistry().define({ ...about, arguments: [k] }, ({ other }) => other);', false],
  [
    'class C { constructor(readonly n: number) {} } new ActionRegistry().register(C, () => new C(1)).register(new C(2));',
    true,
  ],
];

const ON_PARAMETERS = PAIRS.map(([fields, parameter, fits]): [string, boolean] => [
  `class C { @Action(about) m(@Argument(k) first: string, @Argument({ ...k, ${fields} }) ${parameter}) {} }`,
  fits,
]);

function compilerVerdicts(snippets: string[], experimentalDecorators: boolean) {
  const file = join(__dirname, 'snippets.ts');
  const options: ts.CompilerOptions = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node20,
    types: ['node'],
    paths: { 'tinystruct-typesafe': [join(__dirname, '../../src/index.ts')] },
    experimentalDecorators,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) =>
    name === file ? PRELUDE + snippets.map((snippet) => `{ ${snippet} }`).join('\n') : readFile(name);
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file)!;
  const firstLine = PRELUDE.split('\n').length - 1;
  const refused = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
    ({ start = 0 }) => source.getLineAndCharacterOfPosition(start).line - firstLine,
  );
  return snippets.map((snippet, index) => [snippet, !refused.includes(index)]);
}

test.each([
  ['legacy', [...EITHER_MODE, ...ON_PARAMETERS]],
  ['standard', EITHER_MODE],
])('with %s decorators, a spec compiles only if it fits', (mode, cases) => {
  const snippets = cases.map(([snippet]) => snippet);
  expect(compilerVerdicts(snippets, mode === 'legacy')).toEqual(cases);
});
