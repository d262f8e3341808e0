import { distance } from 'fastest-levenshtein';

/** Past forms that no suffix rule leads back from, by their verb. */
export const IRREGULAR_PASTS: Readonly<Record<string, readonly string[]>> = {
  begin: ['began', 'begun'], bring: ['brought'], build: ['built'], buy: ['bought'], choose: ['chose', 'chosen'],
  find: ['found'], forget: ['forgot', 'forgotten'], freeze: ['froze', 'frozen'], get: ['got', 'gotten'],
  give: ['gave', 'given'], go: ['went', 'gone'], hide: ['hid', 'hidden'], hold: ['held'], keep: ['kept'],
  lend: ['lent'], lose: ['lost'], make: ['made'], pay: ['paid'], run: ['ran'], say: ['said'], see: ['saw', 'seen'],
  sell: ['sold'], send: ['sent'], spend: ['spent'], take: ['took', 'taken'], tell: ['told'], throw: ['threw', 'thrown'],
  withdraw: ['withdrew', 'withdrawn'], write: ['wrote', 'written'],
}; // prettier-ignore

const VERB_BY_PAST = new Map(
  Object.entries(IRREGULAR_PASTS).flatMap(([verb, pasts]) => pasts.map((past) => [past, verb] as const)),
);

/** Strips English endings from a lower-case word, so that `cancels`, `cancelled` and `cancellation` meet. */
export function stem(word: string): string {
  const base = VERB_BY_PAST.get(word) ?? word;
  if (base.length < 4 || !/^[a-z]+$/.test(base)) return base;
  return base
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=[aeiouy].*[^e])ed$|(?<=[aeiouy].+)ing$|(?<=....)(?:ment|ly)$|(?<=...[st])ion$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=.....)at$/, '')
    .replace(/(?<=..)([^aeiou])\1$/, '$1');
}

export type Inflection = 'past' | 'ing' | 's' | 'plain';

export function inflectionOf(word: string): Inflection {
  if (VERB_BY_PAST.has(word) || /..[^e]ed$/.test(word)) return 'past';
  if (/...ing$/.test(word)) return 'ing';
  return /..[^su]s$/.test(word) ? 's' : 'plain';
}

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
