/** Cosines between bags of terms, where rare terms weigh more (TF-IDF). */
export class TermIndex {
  /** By term, then by document: the term's part in that document's vector of length 1. */
  readonly #weights = new Map<string, Map<number, number>>();
  readonly #size: number;

  constructor(documents: readonly (readonly string[])[]) {
    this.#size = documents.length;
    documents.forEach((terms, document) => {
      for (const term of terms) {
        const counts = this.#weights.get(term) ?? new Map<number, number>();
        this.#weights.set(term, counts.set(document, (counts.get(document) ?? 0) + 1));
      }
    });
    documents.forEach((terms, document) => {
      const own = [...new Set(terms)].map((term) => {
        const byDocument = this.#weights.get(term)!;
        return { byDocument, weight: this.rarityOf(term) * (1 + Math.log(byDocument.get(document)!)) };
      });
      const length = Math.sqrt(own.reduce((sum, { weight }) => sum + weight ** 2, 0));
      for (const { byDocument, weight } of own) byDocument.set(document, weight / length);
    });
  }

  documentsWith(term: string): number {
    return this.#weights.get(term)?.size ?? 0;
  }

  rarityOf(term: string): number {
    // Smoothed, so that it means much the same for one document as for a thousand.
    const total = this.#size + 3;
    return Math.log(total / Math.max(this.documentsWith(term), 1)) / Math.log(total);
  }

  /** One for each document. */
  cosines(terms: readonly string[]): Float64Array {
    const distinct = [...new Set(terms)];
    const length = Math.hypot(...distinct.map((term) => this.rarityOf(term)));
    const sums = new Float64Array(this.#size);
    for (const term of distinct) {
      const share = this.rarityOf(term) / length;
      for (const [document, weight] of this.#weights.get(term) ?? []) sums[document]! += share * weight;
    }
    return sums;
  }
}
