import type { ValueRules } from '../actions/validate';
import type { Settings } from '../config/settings';
import type { Conventions } from '../text/conventions';

/** How the settings say to read and check values. */
export interface Locality extends ValueRules {
  conventionsAt(now: Date | undefined): Conventions;
}

export function localityOf({ locale, routing, timeZone }: Settings): Locality {
  // Asking for the system's zone takes as long as starting Node, and only dates need it.
  const zone = (): string => (timeZone ??= new Intl.DateTimeFormat().resolvedOptions().timeZone);
  return {
    maxArgumentLength: routing.maxArgumentLength,
    get timeZone() {
      return zone();
    },
    conventionsAt: (now = new Date()) => ({
      locale,
      now,
      get timeZone() {
        return zone();
      },
    }),
  };
}
