import { setFlagsFromString } from 'node:v8';

/**
 * By default V8 also optimises the ONNX runtime's huge start-up functions, which costs seconds and 200 MB, and
 * a process waits for that before it exits. With this budget only the matrix kernels count as hot.
 * V8 has no flags for one thread, so other WebAssembly in the process is optimised a little later too.
 */
export function optimiseOnlyHotWebAssembly(): void {
  setFlagsFromString('--wasm-tiering-budget=1000000000');
}
