import { ActionRegistry } from '../actions/registry';
import type { ActionSpec } from '../actions/spec';
import type { Settings } from '../config/settings';
import { DispatcherError, messageOf } from '../errors';
import { readText } from './read-text';

/** Actions that are only described: a JSON list of specs, by itself or under `actions`. */
export async function readCatalog(file: string): Promise<ActionRegistry> {
  const text = await readText(file);
  const registry = new ActionRegistry();
  try {
    const content = JSON.parse(text) as { actions?: unknown } | null;
    const specs = content?.actions ?? content;
    if (!Array.isArray(specs) || specs.length === 0) throw new Error('It must hold {"actions": [...]}.');
    for (const spec of specs) registry.define(spec as ActionSpec, () => undefined);
  } catch (error) {
    const message = `The catalog ${file} cannot be used. ${messageOf(error)}`;
    throw new DispatcherError('INVALID_INPUT', message, { cause: error });
  }
  return registry;
}

/** Allowlists a whole catalog, and drops what the settings say about actions that it does not have. */
export function settingsForCatalog(settings: Settings, catalog: ActionRegistry): Settings {
  const names = new Set(catalog.list().map(({ name }) => name));
  const { confirmActions, minConfidenceByAction } = settings.routing;
  const routing = {
    ...settings.routing,
    allowedActions: [...names],
    trustedActions: [],
    confirmActions: confirmActions.filter((name) => names.has(name)),
    minConfidenceByAction: new Map([...minConfidenceByAction].filter(([name]) => names.has(name))),
  };
  return { ...settings, routing };
}
