import type { Span } from '../../text/span';

// The Java version's keys and reserved options, so that its recordings and stand-in servers still answer.

export const ACTION_KEY = '__tool__';
export const NO_ACTION = '__other__';
export const NO_VALUE = '__none__';

/** Yes means "go on" for each. */
export const GATE_KEYS = { fits: '__fits__', request: '__request__', single: '__single__' } as const;

function escaped(name: string): string {
  return name.replaceAll('.', '__dot__').replaceAll('?', '__q__');
}

export function argumentKey(action: string, argument: string): string {
  return `${escaped(action)}.${escaped(argument)}`;
}

/** Asks whether an optional argument is stated at all. */
export function statedKey(argumentKey: string): string {
  return `${argumentKey}?`;
}

export function memberKey(argumentKey: string, member: string): string {
  return `${argumentKey}.${member}`;
}

export function wordKey({ start, end }: Pick<Span, 'start' | 'end'>): string {
  return `__word__.${start}.${end}`;
}
