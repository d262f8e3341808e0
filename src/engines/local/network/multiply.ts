import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Matrix } from './matrix';

const [BLOCK_ROWS, BLOCK_COLUMNS] = [4, 8];
const BYTES = Float32Array.BYTES_PER_ELEMENT;
const PAGE_LENGTH = 65536 / BYTES;

interface Kernel {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  multiply(...addressesAndSizes: number[]): void;
}

// Node's types leave WebAssembly to the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** Matrix products are most of the arithmetic, and vector instructions make them many times quicker. */
const kernel = new WebAssembly.Instance(
  new WebAssembly.Module(readFileSync(join(__dirname, 'multiply.wasm'))),
).exports;
let memory = new Float32Array(kernel.memory.buffer);

/** Adds `left × right` to `sum`. */
export function addProductOf(sum: Matrix, left: Matrix, right: Matrix): void {
  const { rows, columns, data } = sum;
  const [rowStep, depthStep] = [left.columns, 1];
  if (columns % BLOCK_COLUMNS === 0 && rows * right.rows > 0) {
    // The last block may reach past the last row, so there is room after `sum` to write and after `left` to read.
    const leftAt = data.length + BLOCK_ROWS * columns;
    const rightAt = leftAt + left.data.length + BLOCK_ROWS * rowStep;
    reserve(rightAt + right.data.length);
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
  const [a, b, depth] = [left.data, right.data, right.rows];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      let total = 0;
      for (let term = 0; term < depth; term++)
        total += a[row * rowStep + term * depthStep]! * b[term * columns + column]!;
      data[row * columns + column]! += total;
    }
  }
}

function reserve(length: number): void {
  if (length <= memory.length) return;
  kernel.memory.grow(Math.ceil((length - memory.length) / PAGE_LENGTH));
  memory = new Float32Array(kernel.memory.buffer);
}
