import type { ValueRules } from '../actions/validate';
import type { Settings } from '../config/settings';
import type { Conventions } from '../text/conventions';

/** How the settings say to read and check values. */
export interface Locality extends ValueRules {
  conventionsAt(now: Date | undefined): Conventions;
}

export function localityOf({ locale, routing, ...settings }: Settings): Locality {
  const timeZone = settings.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return {
    timeZone,
    maxArgumentLength: routing.maxArgumentLength,
    conventionsAt: (now = new Date()) => ({ locale, timeZone, now }),
  };
}
