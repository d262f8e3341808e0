import { compileRules } from './compile';
import type { Rule } from './rule';
import { type Shape, ShapeSpace, type Slot } from './shape';

/** A compiled schema, whichever front end it came from. */
export interface Model {
  /** The JSON Schema that it was compiled from. */
  readonly source: unknown;
  readonly rule: Rule;
  readonly root: Slot;
  /** Whether the front end would drop undeclared keys unseen, as Zod does. */
  readonly dropsUnknownKeys: boolean;
}

/** `delegated` says that the front end has a validator of its own, which runs after ours. */
export function compileModel(source: unknown, delegated = false): Model {
  const rule = compileRules(source, delegated);
  return { source, rule, root: new ShapeSpace().slot([rule]), dropsUnknownKeys: delegated };
}

const [list, object] = compileModel({ type: ['array', 'object'] }).root.shapes as [Shape, Shape];

/** The shapes of containers that the schema says nothing about. */
export const ANYTHING = { list, object };
