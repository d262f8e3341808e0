import type { ValueRules } from '../actions/validate';
import type { Settings } from '../config/settings';
import type { Conventions } from '../text/conventions';

/** How the settings say to read and check values. */
export interface Locality extends ValueRules {
  conventionsAt(now: Date | undefined): Conventions;
}

export function localityOf({ locale, routing, timeZone }: Settings): Locality {
  // Asking for the system's zone takes as long as starting Node, and only dates need it.
  const lazyZone = {
    get: (): string => (timeZone ??= new Intl.DateTimeFormat().resolvedOptions().timeZone),
    enumerable: true,
  };
  const withZone = <T extends object>(fields: T): T & { readonly timeZone: string } =>
    Object.defineProperty(fields, 'timeZone', lazyZone) as T & { timeZone: string };
  return withZone({
    maxArgumentLength: routing.maxArgumentLength,
    conventionsAt: (now = new Date()) => withZone({ locale, now }),
  });
}
