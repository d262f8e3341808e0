import { distance } from 'fastest-levenshtein';

/** One is a slip of the keyboard for the other. */
export function isTypo(a: string, b: string): boolean {
  if (a.length < 4 || b.length < 4) return false;
  if (!a.startsWith(b[0]!) || Math.abs(a.length - b.length) > 1) return false;
  const edits = distance(a, b);
  // In four letters, one changed makes another word too easily.
  if (edits === 1) return a.length + b.length > 8;
  return edits === 2 && Array.from(a).sort().join() === Array.from(b).sort().join();
}

/** One is the other cut short, as `admin` is `administrator`. */
export function isClipping(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a));
}
