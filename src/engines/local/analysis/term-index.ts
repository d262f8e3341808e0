interface Postings {
  readonly rarity: number;
  readonly documents: Uint32Array;
  /** The term's part in each document's vector of length 1. */
  readonly weights: Float32Array;
}

/** Cosines between bags of terms, where rare terms weigh more (TF-IDF). */
export class TermIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #unknown: Postings;
  readonly #sums: Float64Array;

  constructor(documents: readonly (readonly string[])[]) {
    const countsByTerm = new Map<string, Map<number, number>>();
    documents.forEach((terms, document) => {
      for (const term of terms) {
        const counts = countsByTerm.get(term) ?? new Map<number, number>();
        countsByTerm.set(term, counts.set(document, (counts.get(document) ?? 0) + 1));
      }
    });
    const postingsOf = (counts: ReadonlyMap<number, number>): Postings => {
      // Smoothed, so that it means much the same for one document as for a thousand.
      const total = documents.length + 3;
      const rarity = Math.log(total / Math.max(counts.size, 1)) / Math.log(total);
      const weights = Float32Array.from(counts.values(), (count) => rarity * (1 + Math.log(count)));
      return { rarity, documents: Uint32Array.from(counts.keys()), weights };
    };
    for (const [term, counts] of countsByTerm) this.#postings.set(term, postingsOf(counts));
    this.#unknown = postingsOf(new Map());
    this.#sums = new Float64Array(documents.length);

    const squares = new Float64Array(documents.length);
    for (const { documents: holders, weights } of this.#postings.values())
      holders.forEach((document, index) => (squares[document]! += weights[index]! ** 2));
    for (const { documents: holders, weights } of this.#postings.values())
      holders.forEach((document, index) => (weights[index]! /= Math.sqrt(squares[document]!)));
  }

  documentsWith(term: string): number {
    return this.#postings.get(term)?.documents.length ?? 0;
  }

  rarityOf(term: string): number {
    return (this.#postings.get(term) ?? this.#unknown).rarity;
  }

  /** One for each document. The next call overwrites them. */
  cosines(terms: readonly string[]): Float64Array {
    const found: Postings[] = [];
    let square = 0;
    for (const term of new Set(terms)) {
      const postings = this.#postings.get(term) ?? this.#unknown;
      square += postings.rarity ** 2;
      found.push(postings);
    }
    const sums = this.#sums.fill(0);
    for (const { rarity, documents, weights } of found) {
      const share = rarity / Math.sqrt(square);
      for (let index = 0; index < documents.length; index++)
        sums[documents[index]!]! += share * weights[index]!;
    }
    return sums;
  }
}
