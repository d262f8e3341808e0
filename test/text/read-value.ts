import {
  ActionRegistry,
  type ArgumentSpec,
  type Dispatcher,
  type SystemOneClient,
} from 'tinystruct-typesafe';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { dispatcherFor } from '../support/scripted-engine';

/** A Wednesday. */
export const NOW = new Date('2027-03-10T12:00:00Z');

export interface Place {
  locale?: string;
  timeZone?: string;
  now?: Date;
}

const dispatchers = new Map<string, Dispatcher>();
afterAll(() => Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.close())));

let offered: string[] = [];
let pick = 0;

/** A model that notes what it is offered, and picks by position. */
const client: SystemOneClient = {
  endpoint: 'test:',
  model: 'test',
  ask(request) {
    const question = request.questions['set.value'];
    if (question?.type === 'choice')
      offered = Object.keys(question.criteria).filter((label) => label !== '__none__');
    return new MockTypesafeClient({ action: 'set', arguments: { value: offered[pick] } }).ask(request);
  },
};

async function interpret(
  spec: Partial<ArgumentSpec>,
  input: string,
  { locale, timeZone = 'UTC', now = NOW }: Place,
) {
  const key = JSON.stringify([spec, locale, timeZone]);
  if (!dispatchers.has(key)) {
    const registry = new ActionRegistry();
    const value = { key: 'value', description: 'The value.', ...spec } as ArgumentSpec;
    registry.define({ name: 'set', description: 'Set it.', arguments: [value] }, () => undefined);
    const properties = {
      'typesafe.cache.provider': 'none',
      'typesafe.time-zone': timeZone,
      'typesafe.locale': locale ?? '',
    };
    dispatchers.set(key, await dispatcherFor(registry, { client, properties }));
  }
  return dispatchers.get(key)!.interpret(input, { now });
}

/** The texts that a model may choose from. */
export async function optionsIn(input: string, spec: Partial<ArgumentSpec> = {}, place: Place = {}) {
  [offered, pick] = [[], 0];
  await interpret(spec, input, place);
  return offered;
}

/** Every value that an action could be run with, whichever option the model picks, were its doubts settled. */
export async function valuesIn(input: string, type: 'number' | 'date', place: Place = {}) {
  const { length } = await optionsIn(input, { type }, place);
  const values = [];
  for (pick = 0; pick < length; pick++) {
    const { decision, code, arguments: read } = await interpret({ type }, input, place);
    if (decision === 'EXECUTE' || code === 'AMBIGUOUS_INTENT')
      values.push(JSON.parse(JSON.stringify(read)).value);
  }
  return values;
}
