import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { sentence } from './sentences';

/** Extra certificates would triple the time of bare Node, and so flatter every ratio. */
export const SPAWN_OPTIONS = {
  cwd: join(__dirname, '../..'),
  env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TYPESAFE_API_KEY: undefined },
};

/** Node's arguments for the built command line, over the demo's settings file. */
export function commandLine(properties: object, ...words: string[]): string[] {
  const options = Object.entries(properties).map(([key, value]) => `-D${key}=${String(value)}`);
  return ['bin/dispatcher', ...options, ...words];
}

/** Throws unless the exit status is 0. */
export function runNode(args: readonly string[], env: object = {}): void {
  execFileSync(process.execPath, args, {
    ...SPAWN_OPTIONS,
    env: { ...SPAWN_OPTIONS.env, ...env },
    stdio: 'pipe',
  });
}

/** A first run compiles the modules and may download the encoder, for which it keeps the extra certificates. */
export function fillCaches(properties: object): void {
  const { NODE_EXTRA_CA_CERTS } = process.env;
  runNode(commandLine(properties, 'semantic', '--dry-run', '--input', sentence(0)), { NODE_EXTRA_CA_CERTS });
}
