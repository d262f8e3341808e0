/**
 * A name without its case and word separators, so that `unit_price`, `Unit Price` and `unitPrice` are equal.
 * Signs that may carry meaning stay: `A-` is not `A`, and `1-2` is not `12`.
 */
export function fold(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{N})[\s_-]{1,4}(?=\p{N})/gu, '\0')
    .replace(/(?<=\p{N})\.(?=\p{N})/gu, '\x01')
    .replace(/(?<=[\p{L}\p{M}\p{N}])(?:[\s_]{1,4}|\s-\s|[.-]|\\_)(?=[\p{L}\p{N}])/gu, '');
}

/** The words of a name or a phrase, in lower case: `lastKnown_value` has three. */
export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? []).map((word) => word.toLowerCase());
}

/** Finds names by their folded form. */
export class FoldedIndex {
  readonly #names = new Map<string, string[]>();

  constructor(names: Iterable<string>) {
    for (const name of names) this.#names.set(fold(name), [...(this.#names.get(fold(name)) ?? []), name]);
  }

  /** Every name that differs from the given one only in case and separators. */
  find(written: string): readonly string[] {
    return this.#names.get(fold(written)) ?? [];
  }
}
