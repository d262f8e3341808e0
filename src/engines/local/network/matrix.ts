export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  /** Row after row. */
  readonly data: Float32Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float32Array(rows * columns) };
}

const SLAB_LENGTH = 1 << 15;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** Zeros that are soon dropped. They share a slab, since a buffer each costs more than the arithmetic. */
export function scratch(rows: number, columns: number): Matrix {
  const length = rows * columns;
  if (length > SLAB_LENGTH / 4) return zeros(rows, columns);
  if (slabUsed + length > slab.byteLength / 4) [slab, slabUsed] = [new ArrayBuffer(4 * SLAB_LENGTH), 0];
  const data = new Float32Array(slab, 4 * slabUsed, length);
  slabUsed += length;
  return { rows, columns, data };
}

export function asRow(data: Float32Array): Matrix {
  return { rows: 1, columns: data.length, data };
}

export function rowOf({ data, columns }: Matrix, row: number): Float32Array {
  return data.subarray(row * columns, (row + 1) * columns);
}

export function transpose({ rows, columns, data }: Matrix): Matrix {
  const turned = zeros(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      turned.data[column * rows + row] = data[row * columns + column]!;
  }
  return turned;
}

/** The dot product of a vector with each row. */
export function similarities(vector: Float32Array, matrix: Matrix): Float32Array {
  return new Float32Array(matrix.rows).map((_, row) => dot(vector, rowOf(matrix, row)));
}

export function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index]! * b[index]!;
  return total;
}

export function addScaled(sum: Float32Array, vector: Float32Array, scale = 1): void {
  for (let index = 0; index < sum.length; index++) sum[index]! += scale * vector[index]!;
}

/** Scales in place to length 1. */
export function normalise(vector: Float32Array): Float32Array {
  const scale = 1 / (Math.sqrt(dot(vector, vector)) || 1);
  for (let index = 0; index < vector.length; index++) vector[index]! *= scale;
  return vector;
}

export function largest(values: ArrayLike<number>, floor = 0): number {
  for (let index = 0; index < values.length; index++) floor = Math.max(floor, values[index]!);
  return floor;
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** The inverse of `sigmoid`, kept finite. */
export function logit(probability: number): number {
  return Math.log((probability + 1e-4) / (1 - probability + 1e-4));
}

export function softmax(scores: ArrayLike<number>): number[] {
  const top = largest(scores, -Infinity);
  const weights = Array.from(scores).map((score) => Math.exp(score - top));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
