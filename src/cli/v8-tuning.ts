/** V8's flags hold for the whole process, so only our own command line sets these. */
import { setFlagsFromString } from 'node:v8';

import { optimiseOnlyHotWebAssembly } from '../engines/local/encoder/fast-start';

/**
 * Puts off compiler work that a short process never earns back. After any change of flags, Node's own modules
 * load without their precompiled code, so this is best called late.
 */
export function preferFastStart(): void {
  // With a hosted engine, this spares the optimising of undici's HTTP parser.
  optimiseOnlyHotWebAssembly();
  // Each function of the encoder's runtime is checked at its first call, and not all 15 MB at the start.
  setFlagsFromString('--wasm-lazy-validation');
  // The date parser's many patterns would all be compiled to machine code at their second use.
  setFlagsFromString('--regexp-tier-up-ticks=50');
}

/** Left to itself, a busy server keeps 32 MB for young objects, and lets the rest grow fourfold between collections. */
export function preferSmallHeap(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
