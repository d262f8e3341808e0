import type { FeatureRows } from './features';
import { addScaled, type Matrix, scratch, transpose } from './matrix';
import { addProductOf } from './multiply';

export interface Layer extends Matrix {
  /** In a layer of embeddings, each feature's row. */
  readonly rowByFeature?: ReadonlyMap<number, number>;
}

export type Layers = ReadonlyMap<string, Layer>;

/** The steps that the scorers are made of. training/python/network.py has the same, for fitting. */
export class Network {
  readonly #transposes = new Map<Layer, Matrix>();

  constructor(readonly layers: Layers) {}

  /** For each row of features, the weighted sum of their embeddings. */
  embed(name: string, { ids, values, ends }: FeatureRows, width: number): Matrix {
    const { data, rowByFeature } = this.#layer(name);
    const output = scratch(ends.length, width);
    const sums = output.data;
    for (let row = 0, feature = 0; row < ends.length; row++) {
      for (; feature < ends[row]!; feature++) {
        const found = rowByFeature!.get(ids[feature]!);
        if (found === undefined) continue;
        const value = values[feature]!;
        for (let to = row * width, from = found * width; to < (row + 1) * width; to++, from++) {
          sums[to]! += value * data[from]!;
        }
      }
    }
    return output;
  }

  linear(name: string, input: Matrix, width: number): Matrix {
    const output = scratch(input.rows, width);
    addProductOf(output, input, this.#transposeOf(this.#layer(name)));
    return output;
  }

  #transposeOf(layer: Layer): Matrix {
    let turned = this.#transposes.get(layer);
    if (!turned) this.#transposes.set(layer, (turned = transpose(layer)));
    return turned;
  }

  /** A linear step over the encoder's vectors. Weights that were fitted without them make nothing of them. */
  project(name: string, vectors: Matrix, width: number): Matrix {
    return this.layers.has(name) ? this.linear(name, vectors, width) : scratch(vectors.rows, width);
  }

  /** A single row in `b` is added to every row of `a`. */
  add(a: Matrix, b: Matrix): Matrix {
    const output = scratch(a.rows, a.columns);
    for (let start = 0; start < a.data.length; start += b.data.length) output.data.set(b.data, start);
    addScaled(output.data, a.data);
    return output;
  }

  /** Multiplies every row of `a` by the single row of `b`, element by element. */
  gate(a: Matrix, b: Matrix): Matrix {
    const output = scratch(a.rows, a.columns);
    for (let index = 0; index < a.data.length; index++)
      output.data[index] = a.data[index]! * b.data[index % b.columns]!;
    return output;
  }

  maximum(a: Matrix, b: Matrix): Matrix {
    const output = scratch(a.rows, a.columns);
    for (let index = 0; index < a.data.length; index++)
      output.data[index] = Math.max(a.data[index]!, b.data[index]!);
    return output;
  }

  relu({ rows, columns, data }: Matrix): Matrix {
    const output = scratch(rows, columns);
    for (let index = 0; index < data.length; index++) if (data[index]! > 0) output.data[index] = data[index]!;
    return output;
  }

  /** Puts beside each row the rows that stand `distance` before and after it. */
  window({ rows, columns, data }: Matrix, distance: number): Matrix {
    const output = scratch(rows, 3 * columns);
    for (let row = 0; row < rows; row++) {
      for (let side = 0; side < 3; side++) {
        const source = row + (side - 1) * distance;
        if (source < 0 || source >= rows) continue;
        const [to, from] = [(3 * row + side) * columns, source * columns];
        for (let index = 0; index < columns; index++) output.data[to + index] = data[from + index]!;
      }
    }
    return output;
  }

  /** The largest value of each column, or 0. */
  pool({ columns, data }: Matrix): Matrix {
    const output = scratch(1, columns);
    for (let start = 0; start < data.length; start += columns) {
      for (let index = 0; index < columns; index++) {
        if (data[start + index]! > output.data[index]!) output.data[index] = data[start + index]!;
      }
    }
    return output;
  }

  /** Lets each row take in its neighbours at the given distances, one distance after another. */
  convolve(name: string, input: Matrix, distances: readonly number[]): Matrix {
    return distances.reduce((rows, distance, depth) => {
      const context = this.linear(`${name}.${depth}`, this.window(rows, distance), rows.columns);
      return this.add(rows, this.relu(context));
    }, input);
  }

  /** One hidden layer, beside a direct path from each feature to the outputs. */
  perceptron(name: string, features: FeatureRows, hidden: number, outputs: number): Matrix {
    const units = this.relu(this.embed(`${name}.hidden`, features, hidden));
    return this.add(
      this.linear(`${name}.output`, units, outputs),
      this.embed(`${name}.direct`, features, outputs),
    );
  }

  #layer(name: string): Layer {
    const layer = this.layers.get(name);
    if (!layer) throw new Error(`The weights lack the layer ${name}: fit them again.`);
    return layer;
  }
}
