import type { Leaf } from './leaves';

/** What a class and a Standard Schema have in common as an input. */
export interface FrontEnd {
  readonly leaves: readonly PlacedLeaf[];
  /** Applies the defaults, the transforms and the constraints, once. */
  parse(plain: Record<string, unknown>): Promise<Built | { readonly issues: readonly Issue[] }>;
}

export interface PlacedLeaf extends Leaf {
  /** Its place in what `parse` takes, and in the paths of issues. */
  readonly givenAt: readonly string[];
  readonly shownAt: readonly string[];
}

interface Built {
  readonly value: unknown;
  /** The same value, by key. */
  readonly shown: Readonly<Record<string, unknown>>;
}

export interface Issue {
  readonly path: readonly (string | number)[];
  readonly message: string;
}
