import { existsSync } from 'node:fs';
import { join } from 'node:path';

import type { SettingsReader } from '../settings-reader';

const IMPORTS = 'default.import.applications';

const DEMO_MODULES = new Map([
  ['org.tinystruct.typesafe.demo.UserManagementApplication', 'user-management.ts'],
  ['org.tinystruct.typesafe.demo.CrmApplication', 'crm.ts'],
  ['org.tinystruct.typesafe.demo.HelpDeskApplication', 'help-desk.ts'],
]);

/** The files that hold the user's actions. */
export function readModules(read: SettingsReader): string[] {
  return read
    .list(IMPORTS, /[;,]/)
    .flatMap((name) => locateModule(name, (path) => read.modulePath(IMPORTS, path)) ?? []);
}

/** The Java version's own classes are built in here, or are the demo in a checkout. */
export function locateModule(name: string, locate: (path: string) => string | undefined): string | undefined {
  const demo = DEMO_MODULES.get(name);
  if (demo === undefined) return name.startsWith('org.tinystruct.') ? undefined : locate(name);
  const path = join(__dirname, '../../../examples/demo', demo);
  return existsSync(path) ? path : locate(name);
}
