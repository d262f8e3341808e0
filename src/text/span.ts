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

/** A span grown over the mention that it is part of. One that touches several stays as it is. */
export function widened(input: string, span: Span, mentions: readonly Span[]): Span {
  const [mention, other] = mentions.filter((found) => overlaps(found, span));
  if (!mention || other) return span;
  return spanOf(input, Math.min(mention.start, span.start), Math.max(mention.end, span.end));
}

/** Every match of a global pattern. Unlike `matchAll`, this does not copy the pattern each time. */
export function matchesOf(pattern: RegExp, input: string): Span[] {
  const spans: Span[] = [];
  for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
    spans.push(spanOf(input, match.index, pattern.lastIndex));
  }
  return spans;
}

/** How far from a mention the words that change its meaning may stand. */
const REACH = 60;

/** What, next to a number or a date, makes it mean something else. */
export interface Modifiers {
  /** Matches at the end of the text before it. */
  readonly before: RegExp;
  /** Matches at the start of the text after it. */
  readonly after: RegExp;
  /** Whether two neighbours are one mention. */
  joins(first: string, between: string, second: string): boolean;
}

/**
 * Grows each piece over its modifiers, and merges those that overlap or belong together. The whole is then read
 * or refused, where a part would be misread: `5pm` of `quarter to 5pm`, or `2` of `2 lakh`.
 */
export function wholeMentions(input: string, pieces: readonly Span[], modifiers: Modifiers): Span[] {
  const mentions: Span[] = [];
  for (const piece of pieces.toSorted((a, b) => a.start - b.start)) {
    const lead = modifiers.before.exec(input.slice(Math.max(0, piece.start - REACH), piece.start));
    const trail = modifiers.after.exec(input.slice(piece.end, piece.end + REACH));
    let start = piece.start - (lead?.[0].length ?? 0);
    let end = piece.end + (trail?.[0].length ?? 0);
    for (let previous = mentions.at(-1); previous; previous = mentions.at(-1)) {
      const isApart =
        start >= previous.end &&
        !modifiers.joins(previous.text, input.slice(previous.end, start), input.slice(start, end));
      if (isApart) break;
      [start, end] = [Math.min(start, previous.start), Math.max(end, previous.end)];
      mentions.pop();
    }
    mentions.push(spanOf(input, start, end));
  }
  return mentions;
}
