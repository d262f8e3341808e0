import { distance } from 'fastest-levenshtein';

/** The known name that `typed` is most likely a slip for. */
export function nearest(typed: string, known: Iterable<string>, maxDistance?: number): string | undefined {
  let limit = maxDistance ?? Math.max(2, Math.floor(typed.length / 3));
  let best: string | undefined;
  for (const name of known) {
    if (Math.abs(name.length - typed.length) > limit) continue;
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits <= limit) [best, limit] = [name, edits - 1];
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const name = nearest(typed, known);
  return name === undefined ? '' : ` Did you mean ${name}?`;
}
