import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Matrix } from '../../src/engines/local/network/matrix';

const LANES = 8;
const BYTES = Float32Array.BYTES_PER_ELEMENT;

interface Kernel {
  readonly memory: { readonly buffer: ArrayBuffer };
  multiply(...addressesAndSizes: number[]): void;
}

// Node's types leave WebAssembly to the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** Matrix products are most of a fit's time, and vector instructions make them several times quicker. */
const kernel = new WebAssembly.Instance(
  new WebAssembly.Module(readFileSync(join(__dirname, 'multiply.wasm'))),
).exports;
const memory = new Float32Array(kernel.memory.buffer);

/** Adds `left × right` to `sum`, or `leftᵀ × right`. */
export function addProductOf(sum: Matrix, left: Matrix, right: Matrix, { transposed = false } = {}): void {
  const { rows, columns, data } = sum;
  const [rowStep, depthStep] = transposed ? [1, left.columns] : [left.columns, 1];
  if (columns % LANES === 0 && rows * right.rows > 0) {
    const [leftAt, rightAt] = [data.length, data.length + left.data.length];
    memory.set(data);
    memory.set(left.data, leftAt);
    memory.set(right.data, rightAt);
    kernel.multiply(
      0,
      BYTES * leftAt,
      BYTES * rightAt,
      rows,
      right.rows,
      BYTES * columns,
      BYTES * rowStep,
      BYTES * depthStep,
    );
    data.set(memory.subarray(0, data.length));
    return;
  }
  for (let index = 0; index < data.length; index++) {
    const [row, column] = [Math.floor(index / columns), index % columns];
    let total = 0;
    for (let term = 0; term < right.rows; term++) {
      total += left.data[row * rowStep + term * depthStep]! * right.data[term * columns + column]!;
    }
    data[index]! += total;
  }
}
