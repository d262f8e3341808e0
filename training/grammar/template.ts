import type { Random } from '../random';

const INNERMOST_GROUP = /\(([^()]*)\)/g;

/** Picks one alternative of each `(this|that|)`, which may be nested. */
export function expand(template: string, random: Random): string {
  const expanded = template.replace(INNERMOST_GROUP, (_, options: string) => random.pick(options.split('|')));
  return expanded === template ? template : expand(expanded, random);
}
