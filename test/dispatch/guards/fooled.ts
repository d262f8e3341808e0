import { ActionRegistry, type ActionSpec, type ArgumentSpec } from 'tinystruct-typesafe';

import { constant, dispatcherFor, reading, scriptedEngine, span } from '../../support/scripted-engine';

/** A Wednesday. */
export const NOW = new Date('2027-03-10T12:00:00Z');

export function action(name: string, ...specs: object[]): ActionSpec {
  const described = specs.map((spec) => ({ description: '', ...spec }) as ArgumentSpec);
  return { name, description: `${name.replaceAll('-', ' ')}.`, arguments: described };
}

/**
 * What is decided when an engine is sure of these arguments, and no threshold is in the way. Each is the words
 * that it points at, or a constant, members or a flag, for which it gives no place.
 */
export async function interpret(spec: ActionSpec, input: string, said: object, extra = {}, properties = {}) {
  const args = Object.entries(said).map(([key, value]) => {
    const { type = 'string' } = spec.arguments!.find((argument) => argument.key === key)!;
    if (type === 'boolean') return [key, { kind: 'flag', value, probability: 1 }];
    if (type === 'enum') return [key, constant(value)];
    if (!type.startsWith('enum')) return [key, span(input, value)];
    return [key, { kind: 'members', members: value.map((name: string) => ({ name, probability: 1 })) }];
  });
  const registry = new ActionRegistry();
  registry.define(spec, () => 'done');
  const engine = scriptedEngine(() => ({ ...reading(spec.name, Object.fromEntries(args)), ...extra }));
  const dispatcher = await dispatcherFor(registry, {
    engine,
    properties: { 'typesafe.routing.min-confidence': 0, ...properties },
  });
  try {
    const caller = { now: NOW, principal: 'ann' };
    return {
      ...(await dispatcher.interpret(input, caller)),
      result: await dispatcher.dispatch(input, caller),
    };
  } finally {
    await dispatcher.close();
  }
}

type Row<Expected> = readonly [input: string, spec: ActionSpec, said: object, expected: Expected];

function decides(title: string, decision: string, rows: readonly Row<string>[]) {
  test.each(rows)(`${title}: %s`, async (input, spec, said, words) => {
    const { unhonoured = [], ...read } = await interpret(spec, input, said);
    expect([read.decision, ...unhonoured.map(({ text }) => text)]).toEqual([decision, words]);
  });
}

/** Each row ends with the words that are not honoured. */
export const refuses = (...rows: Row<string>[]) => decides('refuses', 'REJECT', rows);
export const doubts = (...rows: Row<string>[]) => decides('holds', 'CONFIRM', rows);

/** Each row ends with the arguments as JSON, where they are not just what was said. */
export function runs(...rows: (Row<object> | readonly [string, ActionSpec, object])[]) {
  test.each(rows.map(([input, spec, said, expected = {}]) => [input, spec, said, expected] as const))(
    'runs: %s',
    async (input, spec, said, expected) => {
      const read = await interpret(spec, input, said);
      expect([read.decision, read.unhonoured]).toEqual(['EXECUTE', undefined]);
      expect(JSON.parse(JSON.stringify(read.arguments))).toMatchObject(expected);
    },
  );
}
