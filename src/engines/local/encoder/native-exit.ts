import { setEnvironmentData } from 'node:worker_threads';

/** Shared with session-worker.js. */
const KEY = 'tinystruct-typesafe.native-calls';
const [UNDER_WAY, EXITING] = [0, 1];
const MAX_WAIT_MS = 5000;

let isGuarded = false;

/**
 * The native runtime aborts the process if its thread is stopped in the middle of a call, as `process.exit()` would
 * do. So the exit waits for such calls, on every thread that is started after this.
 */
export function waitForNativeCallsAtExit(): void {
  if (isGuarded) return;
  isGuarded = true;
  const state = new Int32Array(new SharedArrayBuffer(8));
  setEnvironmentData(KEY, state);
  process.on('exit', () => {
    Atomics.store(state, EXITING, 1);
    for (let calls; (calls = Atomics.load(state, UNDER_WAY)) > 0;) {
      if (Atomics.wait(state, UNDER_WAY, calls, MAX_WAIT_MS) === 'timed-out') return;
    }
  });
}
