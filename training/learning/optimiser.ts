import { type Matrix, transpose, zeros } from '../../src/engines/local/network/matrix';
import type { Layer } from '../../src/engines/local/network/network';

const MOMENTUM = 0.9;
const SMOOTHING = 0.995;

interface State {
  readonly gradient: Matrix;
  /** By row. A batch uses few of a layer's embeddings, and only those move. */
  readonly touched: Uint8Array;
  readonly mean: Float32Array;
  readonly square: Float32Array;
  transpose?: Matrix | undefined;
}

/** Adam, with decoupled weight decay. */
export class Optimiser {
  readonly #states = new Map<Layer, State>();

  stateOf(layer: Layer): State {
    let state = this.#states.get(layer);
    if (!state) {
      const { rows, columns, data } = layer;
      const [mean, square] = [new Float32Array(data.length), new Float32Array(data.length)];
      this.#states.set(
        layer,
        (state = { gradient: zeros(rows, columns), touched: new Uint8Array(rows), mean, square }),
      );
    }
    return state;
  }

  /** Kept until the layer next changes. */
  transposeOf(layer: Layer): Matrix {
    const state = this.stateOf(layer);
    return (state.transpose ??= transpose(layer));
  }

  step(rate: number, decay: number): void {
    for (const [{ data, columns }, state] of this.#states) {
      const { touched, mean, square } = state;
      const gradient = state.gradient.data;
      for (let row = touched.indexOf(1); row >= 0; row = touched.indexOf(1, row + 1)) {
        for (let index = row * columns; index < (row + 1) * columns; index++) {
          const slope = gradient[index]!;
          const average = (mean[index] = MOMENTUM * mean[index]! + (1 - MOMENTUM) * slope);
          const spread = (square[index] = SMOOTHING * square[index]! + (1 - SMOOTHING) * slope * slope);
          data[index]! -= rate * (average / (Math.sqrt(spread) + 1e-3) + decay * data[index]!);
          gradient[index] = 0;
        }
      }
      touched.fill(0);
      state.transpose = undefined;
    }
  }
}
