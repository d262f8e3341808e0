import type { Constraint } from '../schema/rule';
import type { Shape, Slot } from '../schema/shape';

function slotsWithin(shape: Shape): Slot[] {
  if (shape.values) return [];
  if (shape.type === 'array') return [...shape.prefixItems, shape.items];
  if (shape.type !== 'object') return [];
  return [...shape.properties.values(), ...(shape.otherKeys === 'map' ? [shape.slotFor()] : [])];
}

export interface Reuse {
  /** Names for the containers that occur more than once, so that each is written out only once. */
  readonly names: ReadonlyMap<Shape, string>;
  readonly isRecursive: boolean;
}

export function findReuse(root: Slot): Reuse {
  const names = new Map<Shape, string>();
  const isOpen = new Map<Shape, boolean>();
  let isRecursive = false;
  const visit = (shape: Shape): void => {
    const slots = slotsWithin(shape);
    if (slots.length === 0) return;
    if (isOpen.has(shape)) {
      isRecursive ||= isOpen.get(shape) === true;
      if (!names.has(shape)) names.set(shape, nameFor(shape, new Set(names.values())));
      return;
    }
    isOpen.set(shape, true);
    for (const slot of slots) slot.shapes.forEach(visit);
    isOpen.set(shape, false);
  };
  root.shapes.forEach(visit);
  return { names, isRecursive };
}

function nameFor(shape: Shape, taken: ReadonlySet<string>): string {
  const defined = /\/(?:\$defs|definitions)\/([A-Za-z]\w*)$/.exec(shape.rules[0]?.pointer ?? '')?.[1];
  return defined && !taken.has(defined) ? defined : `Type${taken.size + 1}`;
}

/** False for what Zod adds to every integer, and for its long pattern beside a format: neither tells a model anything. */
export function isWorthSaying({ keyword, argument }: Constraint, shape: Shape): boolean {
  if (keyword === 'pattern') return !shape.constraints.some((other) => other.keyword === 'format');
  return Math.abs(Number(argument)) !== Number.MAX_SAFE_INTEGER;
}
