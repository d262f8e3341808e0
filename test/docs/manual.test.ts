import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

import { loadSettings } from 'tinystruct-typesafe';
import ts from 'typescript';

import { folderWith, projectRoot } from '../support/cli';
import { promisedOutput } from './promised-output';

const pages = [
  'README.md',
  ...readdirSync(join(projectRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(join(projectRoot, page), 'utf8');

/** A block marked `ts` is a whole program; one marked `ts fragment` is not. */
function blocks(language: string) {
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm');
  return pages.flatMap((page) =>
    [...textOf(page).matchAll(fence)].map(([, code], index) => ({
      name: `${page.replace(/\W/g, '-')}-${index + 1}`,
      code,
    })),
  );
}

describe('the programs', () => {
  const programs = blocks('ts');
  // They are compiled together, against the built declarations, because starting the compiler is the slow part.
  const sources = [...programs, { name: 'documented-api', code: textOf('test/package/documented-api.ts') }];
  const folder = folderWith(Object.fromEntries(sources.map(({ name, code }) => [`${name}.ts`, code])));
  let problems: readonly ts.Diagnostic[];

  beforeAll(() => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(projectRoot, join(folder, 'node_modules/tinystruct-typesafe'), 'junction');
    for (const name of readdirSync(join(projectRoot, 'node_modules')).filter(
      (entry) => !entry.startsWith('.'),
    )) {
      symlinkSync(join(projectRoot, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
    }
    const program = ts.createProgram(
      sources.map(({ name }) => join(folder, `${name}.ts`)),
      {
        strict: true,
        skipLibCheck: true,
        module: ts.ModuleKind.Node20,
        types: ['node'],
        experimentalDecorators: true,
        emitDecoratorMetadata: true,
      },
    );
    problems = ts.getPreEmitDiagnostics(program);
    program.emit();
  }, 180_000);

  test('compile, and so does a program that uses every documented name', () => {
    expect(
      problems.map(
        ({ file, start = 0, messageText }) =>
          `${file?.fileName}:${(file?.getLineAndCharacterOfPosition(start).line ?? 0) + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
      ),
    ).toEqual([]);
  });

  test.each(programs)('$name does what it says', async ({ name, code }) => {
    const promised = promisedOutput(code);
    if (!promised && !/\bassert\b/.test(code))
      throw new Error('Give it a "// prints:" comment, or an assert.');
    const { stdout } = await promisify(execFile)(process.execPath, [`${name}.js`], {
      cwd: folder,
      // A developer's own key would send the sentences to the hosted model.
      env: { ...process.env, TYPESAFE_API_KEY: undefined, FORCE_COLOR: undefined },
      timeout: 50_000,
    });
    expect(stdout.replace(/\s+/g, ' ')).toMatch(promised ?? '');
  });
});

test.each(blocks('properties'))('the settings in $name are valid', ({ code }) => {
  const files = [...code.matchAll(/[\w./-]+\.(?:[jt]s|jsonl|csv)\b/g)].map(([path]) => [path, '']);
  const configFile = join(folderWith(Object.fromEntries(files)), 'application.properties');
  writeFileSync(
    configFile,
    code.replace(/\$_\w*URL\b/g, 'redis://cache').replace(/\$_\w+/g, 'from-the-environment'),
  );
  expect(loadSettings({ configFile }).entries).not.toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const anchorsOf = (text: string) =>
    [...text.matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
    ([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return (
        !existsSync(join(projectRoot, target)) || (anchor && !anchorsOf(textOf(target)).includes(anchor))
      );
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('docs/settings.md lists every key', () => {
  const sources = readdirSync(join(projectRoot, 'src/config'), { recursive: true, encoding: 'utf8' }).filter(
    (name) => name.endsWith('.ts'),
  );
  const keys = sources.flatMap(
    (name) =>
      textOf(`src/config/${name}`).match(/(?<=')(?:typesafe|jwt|redis|database|default)\.[a-z.-]+(?=')/g) ??
      [],
  );

  expect(keys.length).toBeGreaterThan(50);
  expect(keys.filter((key) => !textOf('docs/settings.md').includes(`\`${key}\``))).toEqual([]);
});
