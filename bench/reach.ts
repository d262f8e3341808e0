/**
 * How often the Jev engine's span questions offer every expected text value, and what its requests weigh, beside
 * the Java version's rule of one to three whitespace tokens. No model is asked: a mock that knows the labels answers.
 *
 *     node bin/run-ts.js bench/reach.ts CORPUS_FOLDER [--misses] [--split fit]
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import type { ArgumentType, Parameter, Signature } from '../src/actions/signature';
import { takesSpan } from '../src/actions/types';
import { parseValue } from '../src/actions/values';
import { createJevEngine, type JevStrategy } from '../src/engines/jev/jev-engine';
import {
  ACTION_KEY,
  argumentKey,
  memberKey,
  NO_ACTION,
  NO_VALUE,
  statedKey,
  type SystemOneQuestion,
  type SystemOneRequest,
} from '../src/engines/jev/system-one';
import { MockTypesafeClient, type MockValue } from '../src/testing';

interface CatalogAction {
  name: string;
  description: string;
  arguments?: {
    key: string;
    description: string;
    type: ArgumentType;
    optional?: boolean;
    many?: boolean;
    values?: string[];
  }[];
}

interface Case {
  input: string;
  action: string | null;
  arguments?: Record<string, MockValue>;
  allowed?: string[];
}

const CONVENTIONS = { timeZone: 'UTC', now: new Date('2027-03-10T12:00:00Z') };

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, split: { type: 'string', default: 'dev' } },
});

function signatureOf({ name, description, arguments: specs = [] }: CatalogAction): Signature {
  const parameters = specs.map(({ values = [], optional = false, ...spec }) => ({
    ...spec,
    optional,
    constants: values.map((value) => ({ name: value, value, synonyms: [] })),
  }));
  return { name, description, examples: [], effect: 'write', parameters };
}

function originalSpans(input: string): string[] {
  const tokens = [...input.matchAll(/[^ \t-\r]+/g)];
  const runs = tokens.flatMap(({ index: start }, first) =>
    tokens.slice(first, first + 3).map((last) => input.slice(start, last.index + last[0].length)),
  );
  return [...new Set(runs)].slice(0, 254);
}

/** The Java version's questions and options. Its instructions are approximated by the least that they hold. */
function originalRequest(input: string, actions: readonly Signature[]): SystemOneRequest {
  const choice = (instructions: string, labels: readonly string[]): SystemOneQuestion => ({
    type: 'choice',
    instructions,
    criteria: { ...Object.fromEntries(labels.map((label) => [label, null])), [NO_VALUE]: 'Not given.' },
  });
  const criteria = Object.fromEntries(actions.map(({ name, description }) => [name, description]));
  const questions: Record<string, SystemOneQuestion> = {
    [ACTION_KEY]: {
      type: 'choice',
      instructions: 'Which action?',
      criteria: { ...criteria, [NO_ACTION]: 'None.' },
    },
  };
  for (const action of actions) {
    for (const parameter of action.parameters) {
      const key = argumentKey(action.name, parameter.key);
      const instructions = `For the action "${action.name}", what is "${parameter.key}"? ${parameter.description}`;
      const names = parameter.constants.map(({ name }) => name);
      if (takesSpan(parameter) || parameter.type === 'enum') {
        questions[key] = choice(instructions, takesSpan(parameter) ? originalSpans(input) : names);
        if (parameter.optional) questions[statedKey(key)] = { type: 'noul', instructions };
      } else {
        const keys = parameter.type === 'boolean' ? [key] : names.map((name) => memberKey(key, name));
        for (const each of keys) questions[each] = { type: 'noul', instructions };
      }
    }
  }
  return { state: input, questions };
}

/** Gives the requests that were sent, and whether the reading holds every expected text value. */
async function read(
  { input, action, arguments: expected }: Case,
  actions: readonly Signature[],
  texts: readonly Parameter[],
  strategy: JevStrategy,
): Promise<{ requests: SystemOneRequest[]; isRead: boolean }> {
  const client = new MockTypesafeClient({ action, arguments: expected });
  const reading = await createJevEngine({ client, strategy }).read({
    input,
    actions,
    conventions: CONVENTIONS,
  });
  const isRead = texts.every(({ key }) => {
    const value = reading.arguments[key];
    return value?.kind === 'span' && value.span.text === expected?.[key];
  });
  return { requests: client.requests, isRead };
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (hits: readonly boolean[]): string => `${(100 * mean(hits.map(Number))).toFixed(1)}%`;
const bytesIn = (requests: readonly SystemOneRequest[]): number =>
  requests.reduce(
    (sum, request) => sum + Buffer.byteLength(JSON.stringify({ model: 'jev-latest', ...request })),
    0,
  );

function optionsIn(requests: readonly SystemOneRequest[], key: string): string[] {
  return requests.flatMap(({ questions: { [key]: question } }) =>
    question?.type === 'choice' ? Object.keys(question.criteria) : [],
  );
}

async function measureCase(example: Case, catalog: readonly Signature[]): Promise<Measured> {
  const actions = example.allowed ? catalog.filter(({ name }) => example.allowed?.includes(name)) : catalog;
  const expected = example.arguments ?? {};
  const parameters = actions.find(({ name }) => name === example.action)?.parameters ?? [];
  const texts = parameters.filter(({ type, key }) => type === 'string' && key in expected);
  const single = await read(example, actions, texts, 'single');
  const twoStage = await read(example, actions, texts, 'two-stage');
  const perWord = await read(example, actions, texts, 'per-word');
  const original = [originalRequest(example.input, actions)];

  const menuFor = (requests: SystemOneRequest[], { key }: Parameter): string[] =>
    optionsIn(requests, argumentKey(example.action ?? '', key));
  const missedBy = (requests: SystemOneRequest[]): Parameter[] =>
    texts.filter((text) => !menuFor(requests, text).includes(expected[text.key] as string));
  if (flags.misses) {
    for (const { key } of missedBy(single.requests))
      console.error(`${JSON.stringify(expected[key])} in ${example.input}`);
  }
  return {
    isInScope: example.action !== null,
    reach: missedBy(single.requests).length === 0,
    withWords: single.isRead,
    byWords: perWord.isRead,
    originalReach: missedBy(original).length === 0,
    options: texts.map((text) => menuFor(single.requests, text).length),
    bytes: {
      original: bytesIn(original),
      single: bytesIn(single.requests),
      twoStage: bytesIn(twoStage.requests),
      perWord: bytesIn(perWord.requests),
    },
  };
}

interface Measured {
  isInScope: boolean;
  reach: boolean;
  withWords: boolean;
  byWords: boolean;
  originalReach: boolean;
  options: number[];
  bytes: Record<'original' | 'single' | 'twoStage' | 'perWord', number>;
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- JSON has no type to infer.
function readSuite<Line>(folder: string): { catalog: Signature[]; cases: Line[] } {
  const textOf = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { actions } = JSON.parse(textOf('catalog.json')) as { actions: CatalogAction[] };
  return {
    catalog: actions.map(signatureOf),
    cases: textOf('cases.jsonl')
      .split('\n')
      .map((line) => JSON.parse(line) as Line),
  };
}

async function measureSuite(folder: string): Promise<(string | number)[] | undefined> {
  const { catalog, cases } = readSuite<Case>(folder);
  if (!catalog.some(({ parameters }) => parameters.some(({ type }) => type === 'string'))) return undefined;
  const all: Measured[] = [];
  for (const example of cases) all.push(await measureCase(example, catalog));
  const inScope = all.filter(({ isInScope }) => isInScope);
  const options = all.flatMap((measured) => measured.options);
  const meanBytes = (kind: keyof Measured['bytes']): number => mean(all.map(({ bytes }) => bytes[kind]));
  return [
    ...(['reach', 'withWords', 'byWords', 'originalReach'] as const).map((kind) =>
      percent(inScope.map((each) => each[kind])),
    ),
    `${mean(options).toFixed(0)} (${Math.max(...options)})`,
    meanBytes('original').toFixed(0),
    ...(['single', 'twoStage', 'perWord'] as const).map(
      (kind) => `${meanBytes(kind).toFixed(0)} (${(meanBytes(kind) / meanBytes('original')).toFixed(2)}×)`,
    ),
  ];
}

/** For dialogues of one turn that fill a list: how many of the expected items the questions reach, in order. */
async function measureLists(folder: string): Promise<string> {
  const { catalog, cases } = readSuite<Omit<Case, 'input'> & { turns: string[] }>(folder);
  const reached: boolean[] = [];
  const bytes: number[] = [];
  for (const {
    turns: [input = ''],
    action,
    arguments: expected = {},
    allowed,
  } of cases) {
    const actions = catalog.filter(({ name }) => allowed?.includes(name) ?? true);
    const client = new MockTypesafeClient({ action, arguments: expected });
    const reading = await createJevEngine({ client }).read({ input, actions, conventions: CONVENTIONS });
    bytes.push(bytesIn(client.requests));
    for (const list of actions.find(({ name }) => name === action)?.parameters.filter(({ many }) => many) ??
      []) {
      const read = reading.arguments[list.key];
      const values = (read?.kind === 'spans' ? read.items : []).map(({ span }) =>
        parseValue({ ...list, many: false }, span.text, CONVENTIONS),
      );
      for (const [index, item] of ((expected[list.key] ?? []) as unknown[]).entries()) {
        const value = values[index];
        reached.push(value?.ok === true && value.value === item);
        if (flags.misses && !reached.at(-1)) console.error(`${JSON.stringify(item)} in ${input}`);
      }
    }
  }
  const count = reached.filter(Boolean).length;
  return `${count} of ${reached.length} items in ${cases.length} cases, at ${mean(bytes).toFixed(0)} bytes a sentence`;
}

async function main(corpus: string): Promise<void> {
  const printRow = (cells: readonly (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);
  const header = ['Suite', 'Reach', 'With per-word', 'Per-word alone', 'Java rule', 'Options: mean (most)'];
  const columns = [...header, 'Java bytes', '`single`', '`two-stage`', '`per-word`'];
  printRow(columns);
  printRow(columns.map(() => '---'));
  for (const group of ['back-office', 'routing']) {
    const folder = join(corpus, group, flags.split);
    for (const suite of existsSync(folder) ? readdirSync(folder) : []) {
      const cells = await measureSuite(join(folder, suite));
      if (cells) printRow([suite, ...cells]);
    }
  }
  const lists = join(corpus, 'dialogues', flags.split, 'bfcl-lists');
  if (existsSync(lists)) console.log(`\nbfcl-lists: ${await measureLists(lists)}`);
}

if (positionals[0]) {
  void main(positionals[0]);
} else {
  console.error('Usage: node bin/run-ts.js bench/reach.ts CORPUS_FOLDER [--misses] [--split fit]');
  process.exitCode = 2;
}
