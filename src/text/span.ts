/** A stretch of the input in UTF-16 offsets: `text` is `input.slice(start, end)`. */
export interface Span {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export function spanOf(input: string, start: number, end: number): Span {
  return { text: input.slice(start, end), start, end };
}

export function overlaps(a: Omit<Span, 'text'>, b: Omit<Span, 'text'>): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Every match of a global pattern. Unlike `matchAll`, this does not copy the pattern each time. */
export function matchesOf(pattern: RegExp, input: string): Span[] {
  const spans: Span[] = [];
  for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
    spans.push(spanOf(input, match.index, pattern.lastIndex));
  }
  return spans;
}
