/**
 * Everything that a store keeps besides held calls and counters. `Collection` is the way to use it.
 *
 * @experimental
 */
export interface Documents {
  read(id: string): Promise<StoredDocument | undefined>;
  /**
   * Creates, changes or deletes one document, with its places in the indexes, only if the stored body is still
   * `previous.body`, or there is none where `previous` is undefined. This must be atomic across processes.
   */
  replace(
    id: string,
    previous: StoredDocument | undefined,
    next: StoredDocument | undefined,
  ): Promise<boolean>;
  /** The documents of one index, in the order of their positions. */
  list(index: string, range: DocumentRange): Promise<StoredDocument[]>;
}

/** @experimental */
export interface StoredDocument {
  /** Lower-case letters, digits and hyphens, like an index's name. It may be used again after a delete. */
  readonly id: string;
  readonly body: string;
  /** Its position in each index that lists it: digits, a hyphen and the id, to be compared as bytes. */
  readonly positions: Readonly<Record<string, string>>;
}

/** @experimental */
export interface DocumentRange {
  /** Both bounds are left out. */
  readonly above: string;
  readonly below: string;
  readonly isDescending: boolean;
  readonly limit: number;
}

/** The index of every document that expires, by when. */
export const EXPIRY_INDEX = 'expiry';

const RANK_DIGITS = 16;

/** Without an id, it lies just before every position of that rank. */
export function positionOf(rank: number, id = ''): string {
  const whole = Math.min(Math.max(0, Math.floor(rank)), Number.MAX_SAFE_INTEGER);
  return `${String(whole).padStart(RANK_DIGITS, '0')}-${id}`;
}

export function idAt(position: string): string {
  return position.slice(RANK_DIGITS + 1);
}

/** The places that `document` has and `other` has not, as pairs of index and position. */
export function placesOnlyIn(document?: StoredDocument, other?: StoredDocument): [string, string][] {
  return Object.entries(document?.positions ?? {}).filter(([index, at]) => other?.positions[index] !== at);
}

/** Deletes up to `limit` expired documents, and says whether there may be more. */
export async function removeExpired(documents: Documents, limit: number): Promise<boolean> {
  const range = { above: '', below: positionOf(Date.now()), isDescending: false, limit };
  const expired = await documents.list(EXPIRY_INDEX, range);
  await Promise.all(expired.map((document) => documents.replace(document.id, document, undefined)));
  return expired.length === limit;
}
