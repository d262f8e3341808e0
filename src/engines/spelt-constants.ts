import type { Constant } from '../actions/signature';
import { type Span, spanOf } from '../text/span';
import { words } from '../text/words';

type Named = Pick<Constant, 'name' | 'synonyms'>;

/** The constants whose name or synonym stands in the input as whole words, whatever its case and separators. */
export function speltConstants(constants: readonly Constant[], input: string): Constant[] {
  const spelt = new Set(constantMentions(constants, input).map(({ name }) => name));
  return constants.filter(({ name }) => spelt.has(name));
}

/** Each place where one of them stands. */
export function constantMentions(constants: readonly Named[], input: string): { name: string; span: Span }[] {
  const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
  let folded = '';
  for (const { text, start, end } of words(input)) {
    starts.set(folded.length, start);
    folded += fold(text);
    if (!ends.has(folded.length)) ends.set(folded.length, end);
  }
  const placesOf = (spelling: string): Span[] => {
    const places: Span[] = [];
    for (let at = spelling ? folded.indexOf(spelling) : -1; at >= 0; at = folded.indexOf(spelling, at + 1)) {
      const [start, end] = [starts.get(at), ends.get(at + spelling.length)];
      if (start !== undefined && end !== undefined) places.push(spanOf(input, start, end));
    }
    return places;
  };
  return constants.flatMap(({ name, synonyms }) =>
    [...new Set([name, ...synonyms].map(fold))].flatMap(placesOf).map((span) => ({ name, span })),
  );
}

function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}
