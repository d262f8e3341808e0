import { spanOf, type Span } from './span';
import { SPACED_LETTER } from './words';

const CLOSING_QUOTES = new Map(
  Object.entries({
    '"': '"”',
    "'": "'’",
    '`': '`',
    '“': '”"“',
    '”': '”',
    '‘': "’'",
    '„': '“”"',
    '‚': '‘’',
    '«': '»',
    '»': '«',
    '‹': '›',
    '「': '」',
    '『': '』',
    '《': '》',
    '＂': '＂',
  }),
);
const QUOTE = /["'`“”‘’„‚«»‹›「」『』《》＂]/g;
const IS_SPACED_LETTER = new RegExp(SPACED_LETTER, 'v');

/** The insides of the outermost quotes, trimmed. An apostrophe, as in `Bob's` or `O'Neil`, is not a quote. */
export function quotedSpans(input: string): Span[] {
  if (input.search(QUOTE) < 0) return [];
  const marks = Array.from(input.matchAll(QUOTE), ({ 0: mark, index }) => ({ mark, index }));
  const isLetter = (index: number): boolean => IS_SPACED_LETTER.test(input.charAt(index));
  const spans: Span[] = [];
  const neverClosed = new Set<string>();
  let resumeAt = 0;
  marks.forEach(({ mark, index }, position) => {
    const closers = CLOSING_QUOTES.get(mark);
    const isApostropheOrInches = `'"”`.includes(mark) && isLetter(index - 1);
    if (!closers || index < resumeAt || isApostropheOrInches || neverClosed.has(mark)) return;
    for (let next = position + 1, close = marks[next]; close; close = marks[++next]) {
      if (!closers.includes(close.mark) || ("'’".includes(close.mark) && isLetter(close.index + 1))) continue;
      const inside = input.slice(index + 1, close.index);
      const start = close.index - inside.trimStart().length;
      if (start < close.index) spans.push(spanOf(input, start, start + inside.trim().length));
      resumeAt = close.index + 1;
      return;
    }
    neverClosed.add(mark);
  });
  return spans;
}
