import {
  ActionRegistry,
  createDispatcher,
  type Dispatcher,
  type DispatcherOptions,
} from 'tinystruct-typesafe';

import * as demo from './idle-demo';

const VERBS = 'archive restore approve export renew inspect transfer publish lock duplicate'.split(' ');
const KINDS = 'draft monthly foreign shared urgent seasonal internal rental digital spare'.split(' ');
const THINGS = 'invoice contract shipment recipe playlist survey licence vehicle booking poster'.split(' ');

/** The demo's actions, and after them as many invented ones as `size` takes, up to 1,000. */
export function registryOf(size = 0, registry = new ActionRegistry()): ActionRegistry {
  for (const service of Object.values(demo)) registry.register(service);
  const invented = VERBS.flatMap((verb) =>
    KINDS.flatMap((kind) => THINGS.map((thing) => ({ verb, object: `${kind} ${thing}` }))),
  );
  for (const { verb, object } of invented.slice(0, Math.max(0, size - registry.list().length))) {
    const spec = {
      name: `${verb} ${object}`.replaceAll(' ', '-'),
      description: `${verb} a ${object}, given its name.`,
      examples: [`${verb} the ${object} Orion`, `can you ${verb} my ${object} called Delta`],
      arguments: [{ key: 'name', description: `The name of the ${object}.` }],
    };
    registry.define(spec, () => undefined);
  }
  return registry;
}

/** With every action allowlisted, and no cache of answers. */
export function dispatcherOver(
  registry: ActionRegistry,
  { properties, ...options }: DispatcherOptions,
): Promise<Dispatcher> {
  return createDispatcher({
    ...options,
    registry,
    properties: {
      'typesafe.routing.allowed-actions': registry.list().map(({ name }) => name),
      'typesafe.cache.provider': 'none',
      'typesafe.logging.level': 'error',
      ...properties,
    },
  });
}

/** A refusal for want of a match takes a shorter way, and would flatter the figure. */
export async function dispatchInFull(dispatcher: Dispatcher, input: string): Promise<void> {
  const result = await dispatcher.dispatch(input);
  if (result.status === 'REJECTED' && !result.action) throw new Error(`"${input}" gave ${result.code}.`);
}
