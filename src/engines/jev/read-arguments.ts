import type { Parameter, Signature } from '../../actions/signature';
import type { Span } from '../../text/span';
import type { ArgumentReading, Member } from '../engine';
import type { Choice } from './answers';
import { assignSpans } from './assign-spans';
import type { Interview } from './interview';
import { argumentKey, memberKey, NO_VALUE, statedKey } from './keys';
import { labelledWords, readFromWords, type SpanReading } from './per-word';
import { type Candidates, type Sentence, takesSpan } from './sentence';

/** How the arguments that take a span were asked about. */
export type SpanMethod = 'menus' | 'words' | 'both';

const MAX_ALTERNATIVES = 5;
const MAX_PLACES = 8;

/** Turns the answers about one action into readings of its arguments. */
export function readArguments(
  action: Signature,
  sentence: Sentence,
  interview: Interview,
  method: SpanMethod,
): Record<string, ArgumentReading> {
  const keyOf = (parameter: Parameter): string => argumentKey(action.name, parameter.key);
  const open = action.parameters.filter(takesSpan);
  const words = method === 'menus' || open.length === 0 ? [] : labelledWords(sentence, interview);

  const spans = assignSpans(
    open.map((parameter) => {
      if (method === 'words') return [readFromWords(parameter, words, sentence)];
      const candidates = sentence.candidatesFor(parameter);
      const beyondMenu = candidates.isComplete ? undefined : readFromWords(parameter, words, sentence);
      if (beyondMenu?.kind === 'span' && !(beyondMenu.span.text in candidates.menu.criteria))
        return [beyondMenu];
      return readSpanChoice(keyOf(parameter), parameter, candidates, interview);
    }),
  );
  const taken = spans.flatMap((reading) => (reading.kind === 'span' ? [reading.span] : []));

  return Object.fromEntries(
    action.parameters.map((parameter): [string, ArgumentReading] => {
      const key = keyOf(parameter);
      if (takesSpan(parameter)) return [parameter.key, spans[open.indexOf(parameter)] as SpanReading];
      if (parameter.type === 'boolean') return [parameter.key, readFlag(key, parameter, interview)];
      if (parameter.type === 'enum') return [parameter.key, readConstant(key, parameter, interview)];
      return [
        parameter.key,
        { kind: 'members', members: readMembers(key, parameter, interview, sentence, taken) },
      ];
    }),
  );
}

function oddsOfBeingStated(key: string, { optional }: Parameter, interview: Interview): number {
  return optional ? interview.yes(statedKey(key)) : 1;
}

/** An optional value that is stated, yet is none of the options, must not be dropped as if all were well. */
function absence({ optional }: Parameter, stated: number, oddsOfNone: number): SpanReading {
  return { kind: 'absent', probability: optional ? 1 - stated : oddsOfNone };
}

function choiceIfStated(key: string, stated: number, interview: Interview): Choice | undefined {
  return stated < 0.5 ? undefined : interview.choice(key);
}

function readFlag(key: string, parameter: Parameter, interview: Interview): ArgumentReading {
  const stated = oddsOfBeingStated(key, parameter, interview);
  if (stated < 0.5) return absence(parameter, stated, 1);
  const yes = interview.yes(key);
  return { kind: 'flag', value: yes >= 0.5, probability: Math.min(stated, Math.max(yes, 1 - yes)) };
}

function readConstant(key: string, parameter: Parameter, interview: Interview): ArgumentReading {
  const stated = oddsOfBeingStated(key, parameter, interview);
  const choice = choiceIfStated(key, stated, interview);
  if (!choice || choice.label === NO_VALUE) return absence(parameter, stated, choice?.probability ?? 1);
  return { kind: 'constant', name: choice.label, probability: Math.min(stated, choice.probability) };
}

/** The model's choice at each place where it stands, and then its next choices, should those be taken. */
function readSpanChoice(
  key: string,
  parameter: Parameter,
  candidates: Candidates,
  interview: Interview,
): SpanReading[] {
  const stated = oddsOfBeingStated(key, parameter, interview);
  const choice = choiceIfStated(key, stated, interview);
  if (!choice || choice.label === NO_VALUE) return [absence(parameter, stated, choice?.probability ?? 1)];
  return [choice, ...choice.runnersUp.slice(0, MAX_ALTERNATIVES)].flatMap(({ label, probability }) => {
    if (label === NO_VALUE) return [absence(parameter, stated, probability)];
    const places =
      label in candidates.menu.criteria ? candidates.placesOf(label) : [{ text: label, start: -1, end: -1 }];
    return places
      .slice(0, MAX_PLACES)
      .map((span): SpanReading => ({ kind: 'span', span, probability: Math.min(stated, probability) }));
  });
}

function readMembers(
  key: string,
  { type, constants }: Parameter,
  interview: Interview,
  sentence: Sentence,
  taken: readonly Span[],
): Member[] {
  return constants.map(({ name, synonyms }) => {
    const probability = interview.yes(memberKey(key, name));
    // Only a list has an order to keep.
    const span =
      type === 'enum-list' && probability > 0 && sentence.phrases.firstNaming([name, ...synonyms], taken);
    return span ? { name, probability, span } : { name, probability };
  });
}
