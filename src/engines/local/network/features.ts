const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** Thirty bits stay small integers in V8, which makes them quick keys. */
const ID_MASK = 0x3fffffff;

function mix(hash: number, text: string): number {
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return Math.imul(hash ^ 0xff, FNV_PRIME);
}

export type FeatureRows = Pick<Features, 'ids' | 'values' | 'ends'>;

/** Rows of named features. A name is kept as its hash, and one that the weights lack is ignored. */
export class Features {
  readonly ids: number[] = [];
  readonly values: number[] = [];
  /** Where each row ends in `ids`. */
  readonly ends: number[] = [];

  /** A quantity, or a fact that holds or does not. */
  add(name: string, value: number | boolean = 1): this {
    return value ? this.#push(mix(FNV_OFFSET, name), Number(value)) : this;
  }

  addAll(measures: Readonly<Record<string, number | boolean>>): this {
    for (const name in measures) this.add(name, measures[name]);
    return this;
  }

  /** One of many possibilities, such as a word, or a pair of them. */
  tag(name: string, first: string | number, second = ''): this {
    return this.#push(mix(mix(mix(FNV_OFFSET, name), String(first)), second), 1);
  }

  /** A quantity that has a weight of its own for each possibility. */
  tagged(name: string, tag: string, value: number): this {
    return value ? this.#push(mix(mix(FNV_OFFSET, name), tag), value) : this;
  }

  endRow(): this {
    this.ends.push(this.ids.length);
    return this;
  }

  #push(hash: number, value: number): this {
    this.ids.push((hash ^ (hash >>> 15)) & ID_MASK);
    this.values.push(value);
    return this;
  }
}

/** 0, 1, 2, 3, 4, then ever wider classes, up to `COUNT_CLASSES - 1`. */
export function countClass(count: number): number {
  return count < 5 ? count : Math.min(COUNT_CLASSES - 1, Math.floor(2 * Math.log2(count) + 0.4));
}
export const COUNT_CLASSES = 10;
