import { setFlagsFromString } from 'node:v8';

/**
 * By default V8 also optimises the ONNX runtime's huge start-up functions, which costs seconds and 200 MB, and
 * a process waits for that before it exits. With this budget only the matrix kernels count as hot.
 * V8 has no flags for one thread, so other WebAssembly in the process is optimised a little later too.
 */
export function optimiseOnlyHotWebAssembly(): void {
  setFlagsFromString('--wasm-tiering-budget=1000000000');
}

/** Puts off compiler work that a short process never earns back. Only our own command line may call this. */
export function preferFastStart(): void {
  // With a hosted engine, this spares the optimising of undici's HTTP parser.
  optimiseOnlyHotWebAssembly();
  // Each function of the runtime is checked at its first call, and not all 15 MB at the start.
  setFlagsFromString('--wasm-lazy-validation');
  // The date parser's many patterns would all be compiled to machine code at their second use.
  setFlagsFromString('--regexp-tier-up-ticks=50');
}
