/** A module for the command line. */
import type { SetupContext } from 'tinystruct-typesafe';

import { registryOf } from './dispatchers';

export function setup({ registry }: SetupContext): void {
  registryOf(1000, registry);
}
