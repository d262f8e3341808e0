import { hueOf, valuesOf } from '../calls/summary.js';
import { type Child, h } from '../dom.js';
import { catalog } from '../server/api.js';
import type { Call, Interpretation, Reply } from '../server/shapes.js';
import { revealed, titleOf } from '../text.js';

interface Place {
  /** Absent for words that are not honoured. */
  readonly key?: string;
  readonly start: number;
  readonly end: number;
}

/** Chinese and Japanese put no spaces between words, so any of their characters may stand next to one. */
const WORD_PART = String.raw`[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]`;

/** The sentence, with each value of the reply marked where it stands, and so are the words that it does not honour. */
export function markedSentence(input: string, reply: Reply): Child {
  const parts: Child[] = [];
  let position = 0;
  for (const { key, start, end } of placesIn(input, reply).sort((a, b) => a.start - b.start)) {
    const attributes =
      key === undefined
        ? { class: 'unhonoured', 'data-label': 'Not used' }
        : { class: hueOf(reply.interpretation?.action, key), 'data-label': titleOf(key) };
    parts.push(
      revealed(input.slice(position, start)),
      h('mark', attributes, revealed(input.slice(start, end))),
    );
    position = end;
  }
  return [parts, revealed(input.slice(position))];
}

/** Undefined where the reply is a plan or another action, for which the model's figures must not seem to vouch. */
export function readingOf(reply: Reply): Interpretation | undefined {
  const { interpretation } = reply;
  const { action = interpretation?.action, steps } = reply as Call;
  return !steps && action === interpretation?.action ? interpretation : undefined;
}

function placesIn(input: string, reply: Reply): Place[] {
  const places: Place[] = [];
  const claim = (candidates: readonly Place[]): void => {
    const free = candidates.find(({ start, end }) =>
      places.every((taken) => end <= taken.start || taken.end <= start),
    );
    if (free) places.push(free);
  };
  // The server may have read only the end of the sentence, as after "never mind".
  const placeOf = ({ text, start: from = 0 }: { text: string; start?: number }, key?: string): Place[] => {
    const start = input.indexOf(text, from);
    return start < 0 ? [] : [{ key, start, end: start + text.length }];
  };
  const reading = readingOf(reply);
  const quoted = reply.status === 'NEEDS_INPUT' ? reply.unhonoured : undefined;
  for (const words of reading?.unhonoured ?? []) claim(placeOf(words));
  for (const text of quoted ?? [])
    if (!reading?.unhonoured?.some((words) => words.text === text)) claim(placeOf({ text }));
  if (!reading) return places;

  // A value that was corrected later in the sentence does not come from the words that were first read.
  const [read, kept] = [valuesOf(reading), valuesOf(reply as Call)];
  const judgements = reading.judgements.filter(
    ({ name, stated }) => stated && name in kept && JSON.stringify(read[name]) === JSON.stringify(kept[name]),
  );
  for (const { name, span } of judgements) if (span) claim(placeOf(span, name));

  // A model may choose a constant without saying where it read it. It is marked if the sentence names it.
  for (const { name: key, member, span } of judgements) {
    const constants = catalog
      .find(reading.action)
      ?.arguments.find((argument) => argument.key === key)?.values;
    const chosen = span ? undefined : constants?.find(({ name }) => name === (member ?? read[key]));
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
