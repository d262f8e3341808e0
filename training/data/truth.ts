import type { JsonArgument, Parameter, Signature } from '../../src/actions/signature';
import { guardArguments } from '../../src/dispatch/check/guards';
import type { ArgumentReading, Reading } from '../../src/engines/engine';
import { RELATION_STRENGTH } from '../../src/engines/local/analysis/relations';
import { type ProposedCall, verbOf } from '../../src/engines/local/proposed-call';
import { toReading } from '../../src/engines/local/reading';
import { parseDate } from '../../src/text/dates';
import { parseNumber } from '../../src/text/numbers';
import { placesOf, statedArguments } from './command';
import { type Case, CONVENTIONS, type Kind } from './suite';

/** The values that are right for an argument, with null for "not stated". Empty where the label does not say. */
export function rightValues(
  { arguments: stated, accept, missing }: Case,
  key: string,
): (JsonArgument | null)[] {
  if (missing.includes(key)) return [null];
  return stated ? [stated[key] ?? null, ...(accept[key] ?? [])] : [];
}

/** What the dispatcher would make of a span, or undefined where it would refuse it. */
export function valueOfText(text: string, { type }: Parameter): JsonArgument | undefined {
  if (type === 'string') return text;
  const parsed = type === 'date' ? parseDate(text, CONVENTIONS) : parseNumber(text, CONVENTIONS);
  return parsed.ok ? parsed.value : undefined;
}

export function valueOf(reading: ArgumentReading, parameter: Parameter): JsonArgument | null | undefined {
  switch (reading.kind) {
    case 'absent':
      return null;
    case 'span':
      return valueOfText(reading.span.text, parameter);
    case 'spans':
      return reading.items.map(({ span }) => valueOfText(span.text, parameter) ?? null);
    case 'constant':
      return reading.name;
    case 'flag':
      return reading.value;
    case 'members': {
      const names = reading.members.filter(({ probability }) => probability >= 0.5).map(({ name }) => name);
      return names.length > 0 ? names : null;
    }
  }
}

function comparable(value: JsonArgument | null | undefined): unknown {
  return Array.isArray(value) ? [...(value as string[])].sort().join('\n') : value;
}

/** The reading has the case's action, and every argument that the case labels. */
export function isRight(reading: Reading, parameters: readonly Parameter[], labelled: Case): boolean {
  if (reading.action !== labelled.about) return false;
  return parameters.every((parameter) => {
    const right = rightValues(labelled, parameter.key);
    const value = comparable(valueOf(reading.arguments[parameter.key]!, parameter));
    return right.length === 0 || right.some((other) => comparable(other) === value);
  });
}

type Truths = Record<'fits' | 'meant' | 'request' | 'single' | 'complete', boolean | undefined>;

/** The right answers to the questions about a proposed call, where the label gives them. */
export function truthsOf(labelled: Case, call: ProposedCall): Truths {
  const is = (...kinds: Kind[]): boolean => kinds.includes(labelled.kind);
  const { name, parameters } = call.match.profile.signature;
  const isOutOfScope = is('near-miss', 'off-topic');
  const isNoRequest = is('negated', 'question', 'reported');
  const isOpposite = labelled.trap === 'opposite';
  const isUnattributed = is('compound') || isOpposite || (labelled.about === undefined && !isOutOfScope);
  return {
    fits: isOpposite ? undefined : !isOutOfScope,
    meant: isUnattributed ? undefined : name === labelled.about,
    request: isOutOfScope || is('trap') ? undefined : !isNoRequest,
    single: isOutOfScope || is('ambiguous-value', 'trap') ? undefined : !is('compound'),
    // To read a missing value as missing is right: the dispatcher then names it.
    complete: isLeftToCode(call, labelled)
      ? undefined
      : is('plain', 'missing', 'vague') &&
        (is('plain') || labelled.missing.length > 0) &&
        isRight(toReading('', call, { gates: {} }), parameters, labelled),
  };
}

/** The guards settle a tense and a unit, and often so that the call may run: the engine should not refuse those. */
export function isLeftToCode(call: ProposedCall, labelled: Case): boolean {
  if (labelled.trap !== 'unit') return labelled.trap === 'tense';
  return unhonouredTokens(call, labelled).every(
    (isCue, index) => !isCue || call.holders[index]?.profile.find,
  );
}

/**
 * By token: whether it shows a wrong call to be wrong. Those are the case's cue, the other verb of a near miss, or
 * the words of a labelled value that the call left out or cut off. None where that is not known.
 */
export function unhonouredTokens(call: ProposedCall, labelled: Case): boolean[] {
  const { match, holders } = call;
  const { sentence, profile, relations } = match;
  const { input, cue, kind, about } = labelled;
  if (kind === 'near-miss') {
    const verb = verbOf(call);
    return sentence.tokens.map(
      ({ operations }, index) =>
        index === verb && operations.length > 0 && RELATION_STRENGTH[relations[index]!] === 0,
    );
  }
  if (kind !== 'trap' && (about !== profile.signature.name || (kind !== 'plain' && cue === undefined)))
    return [];
  const within = (starts: readonly number[], { length }: string): boolean[] =>
    sentence.tokens.map(({ start, end }) => starts.some((at) => start < at + length && end > at));
  if (cue !== undefined) {
    const [words, text] = [cue.toLowerCase(), input.toLowerCase()];
    const whole = placesOf(words, text);
    return within(whole.length > 0 || !text.includes(words) ? whole : [text.indexOf(words)], cue);
  }
  const values = statedArguments(labelled, profile.signature).map(({ before, text }) =>
    within([before.length], text),
  );
  return sentence.tokens.map(
    ({ isContent }, index) => isContent && !holders[index] && values.some((tokens) => tokens[index]),
  );
}

/** The dispatcher's guards keep such a reading from running, whatever its confidence. */
export function isStoppedByCode({ input }: Case, action: Signature, readings: Reading['arguments']): boolean {
  const { problems, doubts, isTakenBack } = guardArguments(action, readings, {
    input,
    conventions: CONVENTIONS,
    setThreshold: 0.5,
  });
  return problems.length + doubts.length > 0 || isTakenBack;
}

/** The dispatcher's confidence in a reading, and 0 for one that it refuses for a missing or unreadable value. */
export function confidenceOf(
  { ranking, gates, arguments: read }: Reading,
  parameters: readonly Parameter[],
): number {
  const ofArguments = parameters.flatMap((parameter) => {
    const reading = read[parameter.key]!;
    const value = valueOf(reading, parameter);
    if (value === undefined || (value === null && !parameter.optional)) return [0];
    if (reading.kind === 'spans') return reading.items.map(({ probability }) => probability);
    if (reading.kind !== 'members') return [reading.probability];
    return reading.members.map(({ probability }) => Math.max(probability, 1 - probability));
  });
  return Math.min(ranking[0]!.probability, ...(Object.values(gates) as number[]), ...ofArguments);
}
