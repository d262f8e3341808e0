import type { FeatureRows } from '../../src/engines/local/network/features';
import { type Matrix, scratch } from '../../src/engines/local/network/matrix';
import { type Layer, Network } from '../../src/engines/local/network/network';
import type { Random } from '../random';

/** Goes through a scorer's steps without weights, to learn which layers and features it uses. */
export class Survey extends Network {
  /** The catalog of the example in hand. */
  catalog = '';
  readonly #linear = new Map<string, { rows: number; columns: number }>();
  readonly #embeddings = new Map<string, { width: number; catalogs: Map<number, Set<string>> }>();

  constructor() {
    super(new Map());
  }

  override embed(name: string, { ids, ends }: FeatureRows, width: number): Matrix {
    const table = this.#embeddings.get(name) ?? { width, catalogs: new Map<number, Set<string>>() };
    this.#embeddings.set(name, table);
    for (const id of ids) {
      const catalogs = table.catalogs.get(id);
      if (catalogs) catalogs.add(this.catalog);
      else table.catalogs.set(id, new Set([this.catalog]));
    }
    return scratch(ends.length, width);
  }

  override linear(name: string, input: Matrix, width: number): Matrix {
    this.#linear.set(name, { rows: width, columns: input.columns });
    return scratch(input.rows, width);
  }

  override project(name: string, vectors: Matrix, width: number): Matrix {
    return this.linear(name, vectors, width);
  }

  /** Random layers. A feature that few catalogs have would only teach the model those catalogs, so it gets no row. */
  createLayers(random: Random, leastCatalogs: number): Map<string, Layer> {
    const layers = new Map<string, Layer>();
    const noise = (rows: number, columns: number, size: number): Matrix => {
      return {
        rows,
        columns,
        data: Float32Array.from({ length: rows * columns }, () => (2 * random.next() - 1) * size),
      };
    };
    for (const [name, { rows, columns }] of this.#linear)
      layers.set(name, noise(rows, columns, Math.sqrt(2 / columns)));
    for (const [name, { width, catalogs }] of this.#embeddings) {
      const ids = [...catalogs].filter(([, { size }]) => size >= leastCatalogs).map(([id]) => id);
      const rowByFeature = new Map(ids.map((id, row) => [id, row]));
      layers.set(name, { ...noise(ids.length, width, width > 4 ? 0.08 : 0), rowByFeature });
    }
    return layers;
  }
}
