/**
 * Whether the call as read is all that the input says, and no more. A question cannot see another's answer, so
 * these ask what holds whatever the values are, and travel in the same request as those about the values.
 */
import type { Parameter, Signature } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import { overlaps, type Span, spanOf } from '../../text/span';
import type { ArgumentReading, Reading } from '../engine';
import type { Sentence } from './candidates';
import type { Option, Question } from './questioner';
import { about, describe, withWayOut } from './questions';
import type { Asked } from './read-arguments';
import { argumentKey, endKey, exactKey, FINAL_KEY, givenKey, NO_VALUE, UNHONOURED_KEY } from './system-one';

/** Of a value, so that the question stays within a small server's limit. */
const MAX_SHOWN = 200;
const ANY_TEXT: Parameter = { key: '', description: '', type: 'string', optional: false, constants: [] };

/** About a dropped qualifier or the opposite verb, and about a value that only stands by. */
export function exactQuestions(action: Signature): Question[] {
  const { name, parameters } = action;
  const listed = (some: readonly Parameter[]): string =>
    some.map(({ key, description }) => `\n- ${key}: ${description}`).join('');
  const takes =
    parameters.length > 0 ? `It can be told only:${listed(parameters)}` : 'It can be told nothing more.';
  const exact = `${name}: ${describe(action)}\n${takes}
Would it do exactly what is asked? Not if the writer wants the opposite, or adds a limit, an exception or a detail that it cannot be told. Reasons and courtesies do not matter.`;
  const required = parameters.filter(({ optional }) => !optional);
  const given = `${name} needs:${listed(required)}
Does the writer say what each should be? Not if one is only mentioned in passing, or about something else.`;
  return [
    { key: exactKey(name), instructions: exact },
    ...(required.length > 0 ? [{ key: givenKey(name), instructions: given }] : []),
  ];
}

/** A second opinion on where each free text ends. Word by word, every word has been judged already. */
export function endQuestions(action: Signature, { phrases }: Sentence): Question[] {
  const words = new Set(phrases.units.filter(({ mayEnd }) => mayEnd).map(({ text }) => text));
  const options = withWayOut(
    Array.from(words, (word): Option => [word, null]),
    [NO_VALUE, 'Not given.'],
  );
  if (options.length < 3) return [];
  return action.parameters.filter(isFreeText).map((parameter) => ({
    key: endKey(argumentKey(action.name, parameter.key)),
    instructions: about(action, parameter, 'Which is the last word of its whole value?'),
    options,
  }));
}

/** The gate `exact`, and the words that were cut off a text, if that is what it doubts. */
export function readExactness(
  asked: Asked,
  readings: Reading['arguments'],
): { exact: number; cutOff: Span[] } {
  const { action, answers } = asked;
  const required = action.parameters.filter(({ optional }) => !optional);
  // Where a value is missing, that is the better thing to tell.
  const isFilled = required.length > 0 && required.every(({ key }) => isStated(readings[key]));
  const tails = action.parameters.flatMap((parameter) => tailOf(parameter, readings, asked) ?? []);
  return {
    exact: Math.min(
      answers.yes(FINAL_KEY),
      answers.yes(exactKey(action.name)),
      isFilled ? answers.yes(givenKey(action.name)) : 1,
      ...tails.map(({ probability }) => Math.max(0, 1 - probability)),
    ),
    cutOff: tails.filter(({ probability }) => probability > 0.5).map(({ span }) => span),
  };
}

/** Shows the model the call, and asks what it misses. This takes one more request. */
export async function askUnhonoured(asked: Asked, readings: Reading['arguments']): Promise<Span[]> {
  const { action, sentence, answers } = asked;
  const stated = Object.entries(readings).filter(([, reading]) => isStated(reading));
  const values = stated.map(([key, reading]) => `\n- ${key}: ${wordsFor(reading).slice(0, MAX_SHOWN)}`);
  const instructions = `This is about to be done: ${describe(action)}${values.join('')}
Which words of the text does that ignore, misread or go against?`;
  const phrases = Array.from(sentence.candidatesFor(ANY_TEXT).texts, (text): Option => [text, null]);
  if (phrases.length === 0) return [];
  await answers.ask([
    { key: UNHONOURED_KEY, instructions, options: withWayOut(phrases, [NO_VALUE, 'None.']) },
  ]);
  const { label, wasOffered } = answers.choice(UNHONOURED_KEY);
  return wasOffered && label !== NO_VALUE ? sentence.phrases.placesOf(label).slice(0, 1) : [];
}

/** The words after a text that may still belong to it, and the probability that some do. */
function tailOf(
  { key }: Parameter,
  readings: Reading['arguments'],
  { action, sentence, answers }: Asked,
): { span: Span; probability: number } | undefined {
  const reading = readings[key];
  const question = endKey(argumentKey(action.name, key));
  if (reading?.kind !== 'span' || !answers.hasChoice(question)) return undefined;
  const end = answers.choice(question);
  const { units } = sentence.phrases;
  const own = new Set(units.filter((word) => overlaps(word, reading.span)).map(({ text }) => text));
  const after = units.filter(({ start }) => start >= reading.span.end);
  const later = [end, ...end.runnersUp].flatMap(({ label, probability }) => {
    const word = own.has(label) ? undefined : after.find(({ text }) => text === label);
    return word ? { word, probability } : [];
  });
  if (!after[0] || !later[0]) return undefined;
  return {
    span: spanOf(sentence.input, after[0].start, later[0].word.end),
    probability: later.reduce((sum, { probability }) => sum + probability, 0),
  };
}

function isFreeText(parameter: Parameter): boolean {
  const { reading, find } = typeOf(parameter);
  return reading === 'span' && !find && !parameter.format && !parameter.pattern;
}

function isStated(reading: ArgumentReading | undefined): boolean {
  return reading !== undefined && wordsFor(reading) !== '';
}

function wordsFor(reading: ArgumentReading): string {
  switch (reading.kind) {
    case 'absent':
      return '';
    case 'span':
      return reading.span.text;
    case 'spans':
      return reading.items.map(({ span }) => span.text).join(', ');
    case 'constant':
      return reading.name;
    case 'flag':
      return reading.value ? 'yes' : 'no';
    case 'members':
      return reading.members.flatMap(({ name, probability }) => (probability >= 0.5 ? name : [])).join(', ');
  }
}
