import { type Child, h } from '../dom.js';
import { hueOf } from '../parts/call-summary.js';
import { catalog } from '../server/api.js';
import type { Interpretation } from '../server/shapes.js';
import { revealed, titleOf } from '../text.js';

interface Place {
  readonly key: string;
  readonly start: number;
  readonly end: number;
}

/** Chinese and Japanese put no spaces between words, so any of their characters may stand next to one. */
const WORD_PART = String.raw`[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]`;

/** The sentence, with each argument marked and named where it stands. Nothing, if there is nothing to mark. */
export function markedSentence(input: string, reading: Interpretation): Child {
  const parts: Child[] = [];
  let position = 0;
  for (const { key, start, end } of placesIn(input, reading).sort((a, b) => a.start - b.start)) {
    const attributes = { class: hueOf(reading.action, key), 'data-label': titleOf(key) };
    parts.push(
      revealed(input.slice(position, start)),
      h('mark', attributes, revealed(input.slice(start, end))),
    );
    position = end;
  }
  return (
    parts.length > 0 &&
    h('p', { class: 'sentence verbatim', dir: 'auto' }, parts, revealed(input.slice(position)))
  );
}

function placesIn(input: string, { action, arguments: values, judgements }: Interpretation): Place[] {
  const places: Place[] = [];
  const claim = (candidates: readonly Place[]): void => {
    const free = candidates.find(({ start, end }) =>
      places.every((taken) => end <= taken.start || taken.end <= start),
    );
    if (free) places.push(free);
  };
  for (const { name: key, span } of judgements) if (span) claim([{ key, ...span }]);

  // A model may choose a constant without saying where it read it. It is marked if the sentence names it.
  for (const { name: key, member, stated, span } of judgements) {
    if (span || !stated) continue;
    const constants = catalog.find(action)?.arguments.find((argument) => argument.key === key)?.values;
    const chosen = constants?.find(({ name }) => name === (member ?? values[key]));
    if (chosen) claim([chosen.name, ...chosen.synonyms].flatMap((name) => mentions(input, name, key)));
  }
  return places;
}

function mentions(input: string, name: string, key: string): Place[] {
  const words = name.split(/[^\p{L}\p{N}\p{M}]+/u).filter(Boolean);
  if (words.length === 0) return [];
  const pattern = new RegExp(
    String.raw`(?<!${WORD_PART})${words.join(String.raw`[\s\p{P}]*`)}(?!${WORD_PART})`,
    'giv',
  );
  return [...input.matchAll(pattern)].map(({ 0: text, index }) => ({
    key,
    start: index,
    end: index + text.length,
  }));
}
