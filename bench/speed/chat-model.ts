/** What someone without a network would use instead: a small chat model, held to a JSON schema of the actions. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import {
  ActionRegistry,
  type ActionSpec,
  type Dispatcher,
  type Interpretation,
  type Signature,
} from 'tinystruct-typesafe';

import { valueContext } from '../../src/config/settings';
import { type Case, isInScope, type LabelContext } from '../../src/cases/case';
import { readCases } from '../../src/cases/read-cases';
import { grade } from '../../src/evaluation/grade';
import { inputSchema } from '../../src/tools/input-schema';
import { dispatcherOver } from './dispatchers';
import { compare, type Figure } from './measure';
import { localEngines } from './runtimes';

/** The corpus states its relative dates from this day. */
const CALLER = { now: new Date('2027-03-10T12:00:00Z') };
const SAMPLE_PER_SUITE = 12;
const MAX_ARGUMENT_LENGTH = 200;
const MAX_TOKENS = 120;

type Call = Pick<Interpretation, 'action' | 'arguments'>;

interface Suite {
  readonly cases: readonly Case[];
  readonly context: LabelContext;
}

interface Answer {
  readonly ms: number;
  readonly isRight: boolean;
}

export async function* chatModel(url: string, corpus: string, isFull: boolean): AsyncGenerator<Figure> {
  const engines = localEngines().map((engine) => ({ ...engine, answers: [] as Answer[] }));
  const theirs: Answer[] = [];
  const suites = join(corpus, 'staff', 'dev');
  for (const folder of readdirSync(suites).map((name) => join(suites, name))) {
    let suite: Suite | undefined;
    for (const { properties, answers } of engines) {
      const dispatcher = await openCatalog(folder, properties);
      suite ??= await readSuite(folder, dispatcher, isFull);
      answers.push(...(await answer(suite, (input) => dispatcher.interpret(input, CALLER))));
      await dispatcher.close();
    }
    if (suite) theirs.push(...(await answer(suite, askerOf(url, [...suite.context.actions.values()]))));
  }

  const wholeCall = (answers: readonly Answer[]): string =>
    `${Math.round((100 * answers.filter(({ isRight }) => isRight).length) / answers.length)}%`;
  for (const { name, answers } of engines) {
    const { ratio, detail } = compare(answers.map(({ ms }, index) => [ms, theirs[index]?.ms ?? NaN]));
    yield {
      work: `Warm ${name}, ${answers.length} staff sentences`,
      beside: 'A chat model under llama.cpp',
      ratio: 1 / ratio,
      of: 'the speed',
      detail: `${detail}; whole call ${wholeCall(answers)}, ${wholeCall(theirs)}`,
    };
  }
}

async function openCatalog(
  folder: string,
  properties: Readonly<Record<string, string>>,
): Promise<Dispatcher> {
  const { actions } = JSON.parse(readFileSync(join(folder, 'catalog.json'), 'utf8')) as {
    actions: ActionSpec[];
  };
  const registry = new ActionRegistry();
  for (const spec of actions) registry.define(spec, () => undefined);
  return dispatcherOver(registry, { properties: { ...properties, 'typesafe.time-zone': 'UTC' } });
}

/** The sample is evenly spaced among the cases that ought to run. */
async function readSuite(folder: string, dispatcher: Dispatcher, isFull: boolean): Promise<Suite> {
  const actions = new Map((await dispatcher.actions()).map((action) => [action.name, action]));
  const context = { actions, conventions: valueContext(dispatcher.settings, CALLER.now) };
  const all = (await readCases(join(folder, 'cases.jsonl'), context)).filter(isInScope);
  const size = isFull ? all.length : Math.min(SAMPLE_PER_SUITE, all.length);
  const cases = Array.from(
    { length: size },
    (_, index) => all[Math.floor((index * all.length) / size)] as Case,
  );
  return { cases, context };
}

/** A first sentence is not counted. With it, llama.cpp caches the prompt that describes the actions. */
async function answer({ cases, context }: Suite, read: (input: string) => Promise<Call>): Promise<Answer[]> {
  await read('hello');
  const answers: Answer[] = [];
  for (const labelled of cases) {
    const start = performance.now();
    const call = await read(labelled.input);
    const ms = performance.now() - start;
    answers.push({ ms, isRight: grade(labelled, call as Interpretation, context).right });
  }
  return answers;
}

function askerOf(url: string, actions: readonly Signature[]): (input: string) => Promise<Call> {
  const calls = actions.map((action) => ({
    type: 'object',
    properties: { action: { const: action.name }, arguments: inputSchema(action, MAX_ARGUMENT_LENGTH) },
    required: ['action', 'arguments'],
    additionalProperties: false,
  }));
  // At a pattern that it cannot compile, llama.cpp drops the whole schema.
  const schema: unknown = JSON.parse(JSON.stringify({ anyOf: calls }), (key, value: unknown) =>
    key === 'pattern' && typeof value === 'string' ? undefined : value,
  );
  // llama.cpp only enforces a schema, so the prompt has to say what is in it.
  const instructions = [
    `Turn the request into a call of one of these actions, as JSON. Today is ${CALLER.now.toISOString().slice(0, 10)}.`,
    ...actions.map(({ name, description, parameters, examples }) =>
      [
        `${name}: ${description}`,
        ...parameters.map((parameter) => `  ${parameter.key}: ${parameter.description}`),
        ...examples.map((example) => `  Example: ${example}`),
      ].join('\n'),
    ),
  ].join('\n\n');

  return async (input) => {
    const reply = await fetch(new URL('/v1/chat/completions', url), {
      method: 'POST',
      body: JSON.stringify({
        messages: [
          { role: 'system', content: instructions },
          { role: 'user', content: input },
        ],
        response_format: { type: 'json_schema', json_schema: { schema } },
        temperature: 0,
        max_tokens: MAX_TOKENS,
      }),
    });
    if (!reply.ok) throw new Error(`llama.cpp answered ${reply.status}: ${await reply.text()}`);
    const { choices } = (await reply.json()) as {
      choices: [{ finish_reason: string; message: { content: string } }];
    };
    const [{ finish_reason: reason, message }] = choices;
    return reason === 'stop' ? (JSON.parse(message.content) as Call) : { action: null, arguments: {} };
  };
}
