interface Postings {
  readonly documents: number[];
  readonly weights: number[];
}

/** Cosines between bags of terms, where rare terms weigh more (TF-IDF). */
export class TermIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #lengths: Float64Array;

  constructor(documents: readonly (readonly string[])[]) {
    this.#lengths = new Float64Array(documents.length);
    documents.forEach((terms, document) => {
      const counts = new Map<string, number>();
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
      for (const [term, count] of counts) {
        const postings = this.#postings.get(term) ?? { documents: [], weights: [] };
        this.#postings.set(term, postings);
        postings.documents.push(document);
        postings.weights.push(1 + Math.log(count));
      }
    });
    for (const { documents, weights } of this.#postings.values()) {
      const rarity = this.#rarity(documents.length);
      documents.forEach((document, index) => (this.#lengths[document]! += (weights[index]! *= rarity) ** 2));
    }
    this.#lengths = this.#lengths.map((square) => Math.sqrt(square) || 1);
  }

  documentsWith(term: string): number {
    return this.#postings.get(term)?.documents.length ?? 0;
  }

  rarityOf(term: string): number {
    return this.#rarity(this.documentsWith(term));
  }

  /** One for each document. */
  cosines(terms: readonly string[]): number[] {
    const sums = new Array<number>(this.#lengths.length).fill(0);
    let square = 0;
    for (const term of new Set(terms)) {
      const postings = this.#postings.get(term);
      const rarity = this.#rarity(postings?.documents.length ?? 0);
      square += rarity ** 2;
      if (!postings) continue;
      const { documents, weights } = postings;
      for (let index = 0; index < documents.length; index++)
        sums[documents[index]!]! += rarity * weights[index]!;
    }
    const length = Math.sqrt(square) || 1;
    return sums.map((sum, document) => sum / length / this.#lengths[document]!);
  }

  /** Smoothed, so that it means much the same for one document as for a thousand. */
  #rarity(documents: number): number {
    const total = this.#lengths.length + 3;
    return Math.log(total / Math.max(documents, 1)) / Math.log(total);
  }
}
