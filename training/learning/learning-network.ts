import type { FeatureRows } from '../../src/engines/local/network/features';
import { addScaled, type Matrix, scratch } from '../../src/engines/local/network/matrix';
import { addProductOf } from '../../src/engines/local/network/multiply';
import { type Layer, Network } from '../../src/engines/local/network/network';
import type { Random } from '../random';
import { Optimiser } from './optimiser';

export interface Dropout {
  /** The share of features that each example loses at random. */
  readonly features: number;
  /** The same for the dimensions of the encoder's vectors. */
  readonly vectors: number;
  /** The same for hidden units. */
  readonly units: number;
}

/** Records each step, so that a loss's gradient can flow back through them to the layers. */
export class LearningNetwork extends Network {
  readonly optimiser = new Optimiser();
  #tape: (() => void)[] = [];
  #gradients = new Map<Matrix, Matrix>();

  constructor(
    override readonly layers: Map<string, Layer>,
    private readonly random: Random,
    private readonly dropout: Dropout,
  ) {
    super(layers);
  }

  /** The loss's gradient for a step's output. A loss adds to it, and then calls `backward`. */
  gradientOf(matrix: Matrix): Matrix {
    let gradient = this.#gradients.get(matrix);
    if (!gradient) this.#gradients.set(matrix, (gradient = scratch(matrix.rows, matrix.columns)));
    return gradient;
  }

  backward(): void {
    for (const step of this.#tape.reverse()) step();
    this.#tape = [];
    this.#gradients = new Map();
  }

  /** Loses some features at random. Quantities stay, since without one the rest of its row would mislead. */
  override embed(name: string, { ids, values: whole, ends }: FeatureRows, width: number): Matrix {
    const layer = this.layer(name);
    const values = whole.map((value) => (value === 1 ? this.#thinned(this.dropout.features) : value));
    return this.#record(super.embed(name, { ids, values, ends }, width), (gradient) => {
      const state = this.optimiser.stateOf(layer);
      const sums = state.gradient.data;
      for (let row = 0, feature = 0; row < ends.length; row++) {
        for (; feature < ends[row]!; feature++) {
          const [found, value] = [layer.rowByFeature!.get(ids[feature]!), values[feature]!];
          if (found === undefined || value === 0) continue;
          state.touched[found] = 1;
          for (let index = 0; index < width; index++)
            sums[found * width + index]! += value * gradient[row * width + index]!;
        }
      }
    });
  }

  override linear(name: string, input: Matrix, width: number): Matrix {
    const output = super.linear(name, input, width);
    return this.#record(output, () => {
      this.#learn(name, input, output);
      addProductOf(this.gradientOf(input), this.gradientOf(output), this.layer(name));
    });
  }

  override project(name: string, vectors: Matrix, width: number): Matrix {
    const mask = Array.from({ length: vectors.columns }, () => this.#thinned(this.dropout.vectors));
    const input = scratch(vectors.rows, vectors.columns);
    for (let start = 0; start < input.data.length; start += mask.length) {
      for (let index = 0; index < mask.length; index++)
        input.data[start + index] = vectors.data[start + index]! * mask[index]!;
    }
    const output = super.linear(name, input, width);
    return this.#record(output, () => this.#learn(name, input, output));
  }

  override add(a: Matrix, b: Matrix): Matrix {
    return this.#record(super.add(a, b), (gradient) => {
      addScaled(this.gradientOf(a).data, gradient);
      const toB = this.gradientOf(b).data;
      for (let start = 0; start < gradient.length; start += toB.length) {
        for (let index = 0; index < toB.length; index++) toB[index]! += gradient[start + index]!;
      }
    });
  }

  override gate(a: Matrix, b: Matrix): Matrix {
    return this.#record(super.gate(a, b), (gradient) => {
      const [toA, toB] = [this.gradientOf(a).data, this.gradientOf(b).data];
      for (let index = 0; index < gradient.length; index++) {
        toA[index]! += gradient[index]! * b.data[index % b.columns]!;
        toB[index % b.columns]! += gradient[index]! * a.data[index]!;
      }
    });
  }

  override maximum(a: Matrix, b: Matrix): Matrix {
    return this.#record(super.maximum(a, b), (gradient) => {
      const [toA, toB] = [this.gradientOf(a).data, this.gradientOf(b).data];
      for (let index = 0; index < gradient.length; index++)
        (a.data[index]! >= b.data[index]! ? toA : toB)[index]! += gradient[index]!;
    });
  }

  override relu(input: Matrix): Matrix {
    const output = super.relu(input);
    const { data, columns } = output;
    const mask = Array.from({ length: columns }, () => this.#thinned(this.dropout.units));
    for (let start = 0; start < data.length; start += columns) {
      for (let index = 0; index < columns; index++) data[start + index]! *= mask[index]!;
    }
    return this.#record(output, (gradient) => {
      const toInput = this.gradientOf(input).data;
      for (let index = 0; index < gradient.length; index++)
        if (data[index]! > 0) toInput[index]! += gradient[index]! * mask[index % columns]!;
    });
  }

  override window(input: Matrix, distance: number): Matrix {
    return this.#record(super.window(input, distance), (gradient) => {
      const { rows, columns, data } = this.gradientOf(input);
      for (let cell = 0; cell < 3 * rows; cell++) {
        const source = Math.floor(cell / 3) + ((cell % 3) - 1) * distance;
        if (source < 0 || source >= rows) continue;
        for (let index = 0; index < columns; index++)
          data[source * columns + index]! += gradient[cell * columns + index]!;
      }
    });
  }

  override pool(input: Matrix): Matrix {
    const output = super.pool(input);
    return this.#record(output, (gradient) => {
      const toInput = this.gradientOf(input).data;
      output.data.forEach((top, column) => {
        if (top === 0) return;
        let index = column;
        while (input.data[index] !== top) index += input.columns;
        toInput[index]! += gradient[column]!;
      });
    });
  }

  /** A factor that is 0 at the given rate, and 1 on average. */
  #thinned(rate: number): number {
    if (rate === 0) return 1;
    return this.random.chance(rate) ? 0 : 1 / (1 - rate);
  }

  #record(output: Matrix, step: (gradient: Float32Array) => void): Matrix {
    this.#tape.push(() => step(this.gradientOf(output).data));
    return output;
  }

  #learn(name: string, input: Matrix, output: Matrix): void {
    const state = this.optimiser.stateOf(this.layer(name));
    state.touched.fill(1);
    addProductOf(state.gradient, this.gradientOf(output), input, true);
  }

  protected override transposeOf(layer: Layer): Matrix {
    return this.optimiser.transposeOf(layer);
  }
}
