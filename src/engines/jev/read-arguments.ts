import type { Parameter, Signature } from '../../actions/signature';
import { takesSpan, typeOf } from '../../actions/types';
import type { Span } from '../../text/span';
import type { ArgumentReading, Member } from '../engine';
import { assignSpans, freeIfAny, type SpanReading, spansOf } from '../places';
import type { Odds } from './answers';
import type { Sentence } from './candidates';
import { readList } from './lists';
import { readFromWords } from './per-word';
import type { Questioner } from './questioner';
import { argumentKey, memberKey, NO_VALUE, statedKey, wordKey } from './system-one';

/** What has been asked about one action. */
export interface Asked {
  readonly action: Signature;
  readonly sentence: Sentence;
  readonly answers: Questioner;
  /** How the arguments that take a span were asked about. */
  readonly method: 'phrases' | 'words' | 'both';
}

const MAX_RUNNERS_UP = 5;
const MAX_PLACES = 8;
/** Below any sensible threshold for a member, so that thousands of unlikely ones are not looked for. */
const LEAST_TO_PLACE = 0.01;

export function readArguments(asked: Asked): Record<string, ArgumentReading> {
  const { parameters } = asked.action;
  const lists = new Map(parameters.filter(({ many }) => many).map((list) => [list, readList(list, asked)]));
  const items = [...lists.values()].flatMap(spansOf);
  const open = parameters.filter((parameter) => takesSpan(parameter) && !parameter.many);
  const spans = assignSpans(open.map((parameter) => readSpans(parameter, asked, items)));
  const taken = [...items, ...spans.flatMap(spansOf)];

  const read = (parameter: Parameter): ArgumentReading => {
    if (takesSpan(parameter)) return lists.get(parameter) ?? (spans[open.indexOf(parameter)] as SpanReading);
    const { reading } = typeOf(parameter);
    if (reading === 'flag') return readFlag(parameter, asked);
    if (reading === 'members') return { kind: 'members', members: readMembers(parameter, asked, taken) };
    const [{ label, probability }] = choicesFor(parameter, asked);
    return label === NO_VALUE
      ? { kind: 'absent', probability }
      : { kind: 'constant', name: label, probability };
  };
  return Object.fromEntries(parameters.map((parameter) => [parameter.key, read(parameter)]));
}

/** The model's choice, and then its next ones. */
function choicesFor({ key: name, optional }: Parameter, { action, answers }: Asked): [Odds, ...Odds[]] {
  const key = argumentKey(action.name, name);
  const stated = optional ? answers.yes(statedKey(key)) : 1;
  const weighed = ({ label, probability }: Odds): Odds => ({
    label,
    // An optional value that is stated, yet is none of the options, must not be dropped as if all were well.
    probability: optional && label === NO_VALUE ? 1 - stated : Math.min(stated, probability),
  });
  if (stated < 0.5 || !answers.hasChoice(key)) return [weighed({ label: NO_VALUE, probability: 1 })];
  const choice = answers.choice(key);
  const next = choice.label === NO_VALUE ? [] : choice.runnersUp.slice(0, MAX_RUNNERS_UP);
  return [weighed(choice), ...next.map(weighed)];
}

/** Each choice at each place where it stands, should the first be taken. */
function readSpans(parameter: Parameter, asked: Asked, items: readonly Span[]): SpanReading[] {
  const { sentence, answers, method } = asked;
  const { texts, isComplete } = sentence.candidatesFor(parameter);
  if (method === 'words' || !isComplete) {
    const words = sentence.phrases.units.map((word) => ({ word, choice: answers.choice(wordKey(word)) }));
    const reading = readFromWords(parameter, words, sentence);
    if (method === 'words' || (reading.kind === 'span' && !texts.has(reading.span.text))) return [reading];
  }
  return choicesFor(parameter, asked).flatMap(({ label, probability }): SpanReading[] => {
    if (label === NO_VALUE) return [{ kind: 'absent', probability }];
    const places = texts.has(label)
      ? sentence.placesOf(parameter, label)
      : [{ text: label, start: -1, end: -1 }];
    return freeIfAny(places, items)
      .slice(0, MAX_PLACES)
      .map((span) => ({ kind: 'span', span, probability }));
  });
}

function readFlag({ key: name, optional }: Parameter, { action, answers }: Asked): ArgumentReading {
  const key = argumentKey(action.name, name);
  const stated = optional ? answers.yes(statedKey(key)) : 1;
  if (stated < 0.5) return { kind: 'absent', probability: 1 - stated };
  const yes = answers.yes(key);
  return { kind: 'flag', value: yes >= 0.5, probability: Math.min(stated, Math.max(yes, 1 - yes)) };
}

function readMembers(parameter: Parameter, { action, answers, sentence }: Asked, taken: Span[]): Member[] {
  return parameter.constants.map(({ name, synonyms }) => {
    const probability = answers.yes(memberKey(argumentKey(action.name, parameter.key), name));
    const span = probability >= LEAST_TO_PLACE && sentence.phrases.firstNaming([name, ...synonyms], taken);
    return span ? { name, probability, span } : { name, probability };
  });
}
