import { AsyncLocalStorage } from 'node:async_hooks';

import type { Call } from './caller';

// On the global object, because an action may import another installed copy than the one that runs it.
const STORAGE = Symbol.for('tinystruct-typesafe.current-call');
const calls = ((globalThis as { [STORAGE]?: AsyncLocalStorage<Call> })[STORAGE] ??= new AsyncLocalStorage());

/** The call that is running this code, or undefined where a method was called in the ordinary way. */
export function currentCall(): Call | undefined {
  return calls.getStore();
}

export function withCall<T>(call: Call, run: () => T): T {
  return calls.run(call, run);
}
