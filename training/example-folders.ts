/** Hands examples to python/examples.py: for each column, flat files of 32-bit numbers. */
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FeatureRows } from '../src/engines/local/network/features';
import type { Matrix } from '../src/engines/local/network/matrix';

/** Rows of features or of numbers. The parts of an array follow each other. Without the encoder some are absent. */
export type Column = readonly FeatureRows[] | readonly (Matrix | undefined)[];
export type Columns = Readonly<Record<string, Column>>;

const BUFFER_LENGTH = 1 << 20;

class NumberFile {
  #used = 0;

  constructor(
    private readonly path: string,
    private readonly buffer: Float32Array | Int32Array,
  ) {}

  add(numbers: ArrayLike<number>): void {
    if (this.#used + numbers.length > this.buffer.length) this.flush();
    this.buffer.set(numbers, this.#used);
    this.#used += numbers.length;
  }

  flush(): void {
    appendFileSync(this.path, new Uint8Array(this.buffer.buffer, 0, 4 * this.#used));
    this.#used = 0;
  }
}

class ExampleFolder {
  readonly #files = new Map<string, NumberFile>();
  readonly #widths: Record<string, number> = {};
  /** By column: each feature's number, in order of appearance. */
  readonly #features = new Map<string, Map<number, number>>();
  readonly #catalogs: number[] = [];
  readonly #folds: number[] = [];

  constructor(readonly path: string) {
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path, { recursive: true });
  }

  add(columns: Columns, catalog: number, fold: number): void {
    this.#catalogs.push(catalog);
    this.#folds.push(fold);
    for (const [name, parts] of Object.entries(columns)) {
      let rows = 0;
      for (const part of parts)
        if (part) rows += 'ids' in part ? this.#addFeatures(name, part) : this.#addNumbers(name, part);
      this.#file(name, 'lengths').add([rows]);
    }
  }

  close(): void {
    for (const file of this.#files.values()) file.flush();
    for (const [name, numbers] of this.#features)
      writeFileSync(join(this.path, `${name}.ids`), Int32Array.from(numbers.keys()));
    const [numbers, features] = [this.#widths, [...this.#features.keys()]];
    const index = { numbers, features, catalogs: this.#catalogs, folds: this.#folds };
    writeFileSync(join(this.path, 'index.json'), JSON.stringify(index));
  }

  #addNumbers(name: string, { rows, columns, data }: Matrix): number {
    this.#widths[name] = columns;
    this.#file(name, 'values').add(data);
    return rows;
  }

  #addFeatures(name: string, { ids, values, ends }: FeatureRows): number {
    const numbers = this.#features.get(name) ?? new Map<number, number>();
    this.#features.set(name, numbers);
    this.#file(name, 'features').add(
      ids.map((id) => numbers.get(id) ?? numbers.set(id, numbers.size).size - 1),
    );
    this.#file(name, 'values').add(values);
    this.#file(name, 'counts').add(ends.map((end, row) => end - (ends[row - 1] ?? 0)));
    return ends.length;
  }

  #file(column: string, part: 'lengths' | 'counts' | 'features' | 'values'): NumberFile {
    const name = `${column}.${part}`;
    if (!this.#files.has(name)) {
      const buffer = part === 'values' ? new Float32Array(BUFFER_LENGTH) : new Int32Array(BUFFER_LENGTH);
      this.#files.set(name, new NumberFile(join(this.path, name), buffer));
    }
    return this.#files.get(name)!;
  }
}

/** A folder for each scorer. */
export class ExampleFolders {
  readonly #folders = new Map<string, ExampleFolder>();

  constructor(private readonly parent: string) {}

  add(scorer: string, columns: Columns, catalog = 0, fold = 0): void {
    if (!this.#folders.has(scorer)) this.#folders.set(scorer, new ExampleFolder(join(this.parent, scorer)));
    this.#folders.get(scorer)!.add(columns, catalog, fold);
  }

  /** Gives their paths. */
  close(): string[] {
    for (const folder of this.#folders.values()) folder.close();
    return Array.from(this.#folders.values(), ({ path }) => path);
  }
}
