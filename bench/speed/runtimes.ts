import { chooseRuntime, type Runtime } from '../../src/engines/local/encoder/runtime';

export interface LocalEngine {
  /** As the table calls it. */
  readonly name: string;
  readonly properties: Readonly<Record<string, string>>;
}

const localOn = (runtime: Runtime, name: string): LocalEngine => ({
  name,
  properties: { 'typesafe.provider': 'local', 'typesafe.local.runtime': runtime },
});

/** As a new project has it. */
export const LOCAL = localOn('web', '`local`');

/** With the native runtime too, where that is installed. */
export function localEngines(): LocalEngine[] {
  const hasNative = chooseRuntime(undefined, console) === 'node';
  return hasNative ? [LOCAL, localOn('node', 'native `local`')] : [LOCAL];
}
