import { type RegisteredAction, withSignatures } from '../actions/action';
import { ActionRegistry } from '../actions/registry';
import type { ActionSpec } from '../actions/spec';
import type { Settings } from '../config/settings';
import { DispatcherError, messageOf } from '../errors';
import { readText } from '../cases/read-cases';

/** Actions that are only described: a JSON list of specs, by itself or under `actions`. Each returns its `returns`. */
export async function readCatalog(file: string): Promise<ActionRegistry> {
  const text = await readText(file);
  const registry = new ActionRegistry();
  try {
    const content = JSON.parse(text) as { actions?: unknown } | null;
    const specs = content?.actions ?? content;
    if (!Array.isArray(specs) || specs.length === 0) throw new Error('It must hold {"actions": [...]}.');
    for (const { returns, ...spec } of specs as (ActionSpec & { returns?: unknown })[])
      registry.define(spec, () => returns);
  } catch (error) {
    const message = `The catalog ${file} cannot be used. ${messageOf(error)}`;
    throw new DispatcherError('INVALID_INPUT', message, { cause: error });
  }
  return registry;
}

/** Allowlists a whole catalog, and drops what the settings say about actions that it does not have. */
export function settingsForCatalog(settings: Settings, catalog: ActionRegistry): Settings {
  const names = new Set(catalog.list().map(({ name }) => name));
  const { confirmActions, approversByAction, minConfidenceByAction } = settings.routing;
  const routing = {
    ...settings.routing,
    allowedActions: [...names],
    trustedActions: [],
    confirmActions: confirmActions.filter((name) => names.has(name)),
    approversByAction: new Map([...approversByAction].filter(([name]) => names.has(name))),
    minConfidenceByAction: new Map([...minConfidenceByAction].filter(([name]) => names.has(name))),
  };
  return { ...settings, routing };
}

/** A registry of actions that were made from another's. */
export class DerivedRegistry extends ActionRegistry {
  constructor(private readonly actions: readonly RegisteredAction[]) {
    super();
  }

  override list(): RegisteredAction[] {
    return [...this.actions];
  }
}

/** The actions of another registry, as an engine would see them if they had no `examples`. */
export class ZeroShotRegistry extends DerivedRegistry {
  constructor(source: ActionRegistry) {
    super(source.list().map((action) => withoutExamples(action, () => true)));
  }
}

export function withoutExamples(
  action: RegisteredAction,
  isHidden: (input: string) => boolean,
): RegisteredAction {
  const marked = action.marked.filter(({ input }) => !isHidden(input));
  const examples = action.examples.filter((input) => !isHidden(input));
  return withSignatures({ ...action, marked }, (signature) => ({ ...signature, examples }));
}

export function withoutExampleFiles(settings: Settings): Settings {
  return { ...settings, teaching: { ...settings.teaching, files: [] } };
}
