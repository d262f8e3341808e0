import {
  ActionRegistry,
  createDispatcher,
  type DispatcherOptions,
  type Engine,
  type Reading,
} from 'tinystruct-typesafe';

export const silent = { debug() {}, info() {}, warn() {}, error() {} };

/** An engine that answers whatever it is told to, true or not, and records what it was offered. */
export function scriptedEngine(answer: (input: string) => unknown) {
  const offers: string[][] = [];
  const engine: Engine = {
    name: 'scripted',
    read({ input, actions }) {
      offers.push(actions.map(({ name }) => name));
      return Promise.resolve(answer(input) as Reading);
    },
  };
  return Object.assign(engine, { offers });
}

export function reading(action: string, args: object = {}, probability = 0.99, gates = {}) {
  return { model: 'scripted-1', action, ranking: [{ action, probability }], gates, arguments: args };
}

export function span(input: string, text: string, probability = 0.99) {
  const start = input.indexOf(text);
  return { kind: 'span', span: { text, start, end: start + text.length }, probability };
}

export function constant(name: string, probability = 0.99) {
  return { kind: 'constant', name, probability };
}

/** A dispatcher that allowlists everything in the registry, unless the properties say otherwise. */
export function dispatcherFor(registry: ActionRegistry, { properties, ...options }: DispatcherOptions = {}) {
  const names = registry.list().map(({ name }) => name);
  return createDispatcher({
    registry,
    logger: silent,
    properties: { 'typesafe.routing.allowed-actions': names, 'typesafe.time-zone': 'UTC', ...properties },
    ...options,
  });
}
