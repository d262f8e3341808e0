import { setFlagsFromString } from 'node:v8';

/**
 * Lets V8 check each function of the WebAssembly runtime at its first call, and not all 15 MB at the start.
 * That changes when any module of the process is found invalid, so only our own command line calls this.
 */
export function preferFastStart(): void {
  setFlagsFromString('--wasm-lazy-validation');
}
