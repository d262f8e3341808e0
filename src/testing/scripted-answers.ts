import {
  ACTION_KEY,
  argumentKey,
  exactKey,
  FINAL_KEY,
  GATE_KEYS,
  givenKey,
  ITEM_LABELS,
  itemKey,
  memberKey,
  NO_ACTION,
  NO_VALUE,
  statedKey,
  type SystemOneQuestion,
  type SystemOneRequest,
  UNHONOURED_KEY,
  wordKey,
} from '../engines/jev/system-one';
import { placeItems } from '../engines/places';
import type { Conventions } from '../text/conventions';
import { findNumbers, parseNumber } from '../text/numbers';
import { Phrases } from '../text/phrases';
import { quantityAt } from '../text/quantities';
import { overlaps, type Span, spanOf } from '../text/span';

/** Text, dates and money as the sentence words them, a constant by name, a set or list as its items. */
export type MockValue = string | number | boolean | readonly (string | number)[] | ReadonlySet<string>;

/** What the stand-in model makes of a sentence. */
export interface MockReading {
  /** Null for "none of these". */
  readonly action: string | null;
  /** One that is left out is not stated. Like the real model, the mock can pick only what it is offered. */
  readonly arguments?: Readonly<Record<string, MockValue | undefined>>;
  /** Of the action, and so the call's confidence unless something below is lower. 0.99 by default. */
  readonly probability?: number;
  /** Of single arguments, by key. */
  readonly probabilities?: Readonly<Record<string, number>>;
  /** The probability of "yes, go on". `{ request: 0.1 }` is how the model takes "don't delete Bob". */
  readonly gates?: Partial<Readonly<Record<keyof typeof GATE_KEYS | 'exact', number>>>;
  /** Words of the sentence that the call does not honour. With them, the gate `exact` is 0 by default. */
  readonly unhonoured?: string;
  /** Raw answers by question key, which win over the rest. They can make the model misbehave. */
  readonly answers?: Readonly<Record<string, unknown>>;
}

const DEFAULT_PROBABILITY = 0.99;

/** What is meant by one question: an option's label, or yes or no. */
interface Intent {
  readonly answer: string | boolean;
  readonly probability: number;
}

/** Answers each question of a request the way that a model with this reading would. */
export function scriptedAnswers(request: SystemOneRequest, reading: MockReading): Record<string, unknown> {
  const intents = intentsOf(request, reading);
  const answers = Object.entries(request.questions).map(
    ([key, question]) => [key, answer(question, intents.get(key))] as const,
  );
  return { ...Object.fromEntries(answers), ...reading.answers };
}

function intentsOf({ state: input, questions }: SystemOneRequest, reading: MockReading): Map<string, Intent> {
  const { action, probability = DEFAULT_PROBABILITY } = reading;
  const intents = new Map<string, Intent>([[ACTION_KEY, { answer: action ?? NO_ACTION, probability }]]);
  for (const [gate, key] of Object.entries(GATE_KEYS)) {
    intents.set(key, { answer: true, probability: reading.gates?.[gate as keyof typeof GATE_KEYS] ?? 1 });
  }
  const { unhonoured, gates: { exact = unhonoured ? 0 : 1 } = {} } = reading;
  // For every action, since raw answers may choose another than the script's.
  for (const key of Object.keys(questions)) {
    if (key.startsWith(exactKey(''))) intents.set(key, { answer: true, probability: exact });
    if (key.startsWith(givenKey('')) || key === FINAL_KEY) intents.set(key, { answer: true, probability: 1 });
  }
  if (unhonoured) intents.set(UNHONOURED_KEY, { answer: unhonoured, probability: 1 });
  const phrases = new Phrases(input);
  const taken: Span[] = [];
  // Lists come first, because the order of their items depends on the places that they get.
  const values = Object.entries(reading.arguments ?? {});
  values.sort(([, a], [, b]) => Number(typeof b === 'object') - Number(typeof a === 'object'));
  for (const [name, value] of values) {
    if (value === undefined) continue;
    const key = argumentKey(action ?? '', name);
    const intend = (questionKey: string, meant: string | boolean): void => {
      intents.set(questionKey, { answer: meant, probability: reading.probabilities?.[name] ?? 1 });
    };
    intents.set(statedKey(key), { answer: true, probability: 1 });
    if (typeof value === 'object') {
      for (const member of value) intend(memberKey(key, String(member)), true);
      const pieces = piecesAskedAbout(key, input, questions);
      const mentions = pieces.filter(({ isWord }) => !isWord);
      const placesOf = (item: string | number): Span[] =>
        mentions.length > 0
          ? mentions.filter(
              (mention) =>
                states(mention.text, item) || quantityAt(input, mention, conventions()).text === item,
            )
          : phrases.placesOf(String(item));
      for (const place of pieces.length > 0 ? placeItems([...value].map(placesOf), taken) : []) {
        if (!place) continue;
        taken.push(place);
        for (const [index, piece] of pieces.filter((each) => overlaps(each, place)).entries())
          intend(itemKey(key, piece), !piece.isWord || (index === 0 ? ITEM_LABELS.first : ITEM_LABELS.next));
      }
    } else if (typeof value === 'boolean') {
      intend(key, value);
    } else {
      const places =
        typeof value === 'number'
          ? findNumbers(input, conventions()).filter(({ text }) => states(text, value))
          : phrases.placesOf(value);
      const place = places.find((span) => !taken.some((other) => overlaps(span, other)));
      intend(key, labelFor(input, place ?? places[0], questions[key]) ?? String(value));
      if (!place) continue;
      taken.push(place);
      for (const unit of phrases.units) if (overlaps(unit, place)) intend(wordKey(unit), name);
    }
  }
  return intents;
}

/** A number may be on offer with its unit or without, and a date with its `on`. A script may give it either way. */
function labelFor(
  input: string,
  place: Span | undefined,
  question: SystemOneQuestion | undefined,
): string | undefined {
  if (!place || question?.type !== 'choice') return place?.text;
  const number = findNumbers(input, conventions()).find((mention) => overlaps(mention, place));
  const forms = number ? [quantityAt(input, number, conventions()).text, number.text] : [];
  const labels = forms.includes(place.text) ? [place.text, ...forms] : [];
  const led = ['on', 'at', 'in'].map((word) => `${word} ${place.text}`);
  return (
    [place.text, ...labels, ...led].find((label) => Object.hasOwn(question.criteria, label)) ?? place.text
  );
}

/** The words or mentions that a list's questions are about. */
function piecesAskedAbout(
  key: string,
  input: string,
  questions: SystemOneRequest['questions'],
): (Span & { isWord: boolean })[] {
  return Object.entries(questions).flatMap(([asked, { type }]) => {
    const [start = NaN, end = NaN] = asked.split('.').slice(-2).map(Number);
    return asked === itemKey(key, { start, end })
      ? { ...spanOf(input, start, end), isWord: type === 'choice' }
      : [];
  });
}

function states(text: string, value: string | number): boolean {
  if (typeof value === 'string') return text === value;
  const parsed = parseNumber(text, conventions());
  return parsed.ok && parsed.value === value;
}

function conventions(): Conventions {
  return { timeZone: 'UTC', now: new Date() };
}

function answer(question: SystemOneQuestion, intent: Intent | undefined): unknown {
  if (question.type === 'noul') {
    if (!intent) return { type: 'noul', noul: 0 };
    return { type: 'noul', noul: intent.answer === false ? 1 - intent.probability : intent.probability };
  }
  const labels = Object.keys(question.criteria);
  const wayOut = labels.includes(NO_VALUE) ? NO_VALUE : NO_ACTION;
  const isOffered = intent !== undefined && labels.includes(String(intent.answer));
  const [choice, probability] = isOffered ? [String(intent.answer), intent.probability] : [wayOut, 1];
  const chance = 1 / labels.length;
  const rest = (1 - probability) / (labels.length - 1);
  return {
    type: 'choice',
    choice,
    confidence: Math.max(0, (probability - chance) / (1 - chance)),
    probabilities: Object.fromEntries(labels.map((label) => [label, label === choice ? probability : rest])),
  };
}
