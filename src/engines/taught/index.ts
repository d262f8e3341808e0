/**
 * Whichever engine has read a sentence, what was taught comes first: a taught sentence is read as taught, and so is
 * the same wording with other values. The less sure it is that those are values, the more the engine has to agree.
 */
import type { MarkedValue, TaughtCall } from '../../actions/examples';
import type { Parameter, Signature } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import { remembered } from '../../remembered';
import { overlaps, spanOf } from '../../text/span';
import { words } from '../../text/words';
import type { ArgumentReading, Reading, ReadRequest } from '../engine';
import { spansOf } from '../places';
import { Refusals } from './refusals';
import { type Distance, DISTANCES, Filler, type Filling, type Template, templateOf } from './templates';
import { sentenceKey, wordingOf } from './wording';

/** All pass the default minimum. A team that asks for more gets only the nearer variants. */
const CONFIDENCE: Record<Distance, number> = { checked: 0.97, shaped: 0.95, plain: 0.85 };

interface Call extends Filling {
  readonly action: Signature;
}

export function asTaught(reading: Reading, request: ReadRequest): Reading {
  const { input } = request;
  const actions = request.actions.filter(({ taught }) => taught);
  if (actions.length === 0) return reading;
  const recalled = recall(input, actions);
  if (recalled) return readingOf(recalled, reading, 1);

  const variant = variantOf(request, actions);
  const isBorneOut = variant && bearsOut(reading, variant);
  const best = isBorneOut ? readingOf(variant, reading, CONFIDENCE[variant.distance]) : reading;
  const action = actions.find(({ name }) => name === best.action);
  if (!action) return best;
  const refusals = refusalsOf(action.taught?.refusals ?? []);
  const isRefused =
    refusals.has(input) || refusals.cover(input, action, Object.values(best.arguments).flatMap(spansOf));
  return isRefused ? { ...best, gates: { ...best.gates, fits: 0 } } : best;
}

const refusalsOf = remembered((sentences: readonly string[]) => new Refusals(sentences));

/** The constants of a `values` function differ by caller, and one that this caller lacks is not taught. */
const lessonsOf = remembered((action: Signature) => {
  const { calls = [] } = action.taught ?? {};
  const isOffered = ({ key, choice }: MarkedValue): boolean =>
    typeof choice !== 'string' ||
    action.parameters.some((one) => one.key === key && one.constants.some(({ name }) => name === choice));
  return {
    bySentence: new Map(
      calls.filter(({ values }) => values.every(isOffered)).map((call) => [sentenceKey(call.input), call]),
    ),
    templates: calls
      .map((call) => templateOf(call, action))
      .filter((template): template is Template => template?.implied.every(isOffered) === true),
  };
});

function recall(input: string, actions: readonly Signature[]): Call | undefined {
  const key = sentenceKey(input);
  for (const action of actions) {
    const call = lessonsOf(action).bySentence.get(key);
    if (call) return { action, values: movedTo(input, call), distance: 'checked' };
  }
  return undefined;
}

/** The two have the same words, but may space them differently. */
function movedTo(input: string, call: TaughtCall): MarkedValue[] {
  const [taught, typed] = [words(call.input), words(input)];
  return call.values.map((value) => {
    const { span } = value;
    if (!span) return value;
    const first = taught.findIndex(({ end }) => end > span.start);
    // The closing full stop may be gone.
    const last = Math.min(
      taught.findLastIndex(({ start }) => start < span.end),
      typed.length - 1,
    );
    const start = typed[first]!.start + Math.max(0, span.start - taught[first]!.start);
    const end = typed[last]!.end - Math.max(0, taught[last]!.end - span.end);
    return { ...value, span: spanOf(input, start, end) };
  });
}

/** Undefined also where the nearest examples can be followed in more than one way. */
function variantOf({ input, conventions }: ReadRequest, actions: readonly Signature[]): Call | undefined {
  const filler = new Filler(wordingOf(input), conventions);
  const calls = actions.flatMap((action) =>
    lessonsOf(action).templates.flatMap((template) =>
      filler.fillings(template, action).map((filling) => ({ ...filling, action })),
    ),
  );
  const least = DISTANCES.find((distance) => calls.some((call) => call.distance === distance));
  const nearest = calls.filter(({ distance }) => distance === least);
  const meanings = nearest.map(({ action, values }) =>
    [
      action.name,
      ...values.map(({ key, choice, span }) => `${key}=${choice ?? span?.text ?? ''}`).sort(),
    ].join('\n'),
  );
  return new Set(meanings).size === 1 ? nearest[0] : undefined;
}

/** `show Berlin` may be another action than `show Ann`, and the `later` of `restart later` is no service. */
function bearsOut(reading: Reading, call: Call): boolean {
  if (call.distance === 'checked') return true;
  if (call.distance === 'shaped') return reading.action === call.action.name;
  const { request = 1, single = 1 } = reading.gates;
  const isDoubted = reading.unhonoured?.some((words) =>
    call.values.some(({ span }) => span && overlaps(span, words)),
  );
  return isSameCall(reading, call) && Math.min(request, single) >= 0.5 && !isDoubted;
}

function isSameCall({ action: name, arguments: read }: Reading, { action, values }: Call): boolean {
  const isSameValue = (parameter: Parameter): boolean => {
    const own = values.filter(({ key }) => key === parameter.key);
    const reading = Object.hasOwn(read, parameter.key) ? read[parameter.key] : undefined;
    const stated = reading ? statedIn(reading) : [];
    // Code widens a part of a number or a date to the whole.
    const fits = (taught: MarkedValue, { choice, span }: Omit<MarkedValue, 'key'>): boolean =>
      typeOf(parameter).find
        ? !!span && !!taught.span && overlaps(span, taught.span)
        : (choice ?? span?.text) === (taught.choice ?? taught.span?.text);
    return stated.length === own.length && own.every((taught) => stated.some((one) => fits(taught, one)));
  };
  return name === action.name && action.parameters.every(isSameValue);
}

function statedIn(reading: ArgumentReading): Omit<MarkedValue, 'key'>[] {
  if (reading.kind === 'constant') return [{ choice: reading.name }];
  if (reading.kind === 'flag') return [{ choice: reading.value }];
  if (reading.kind !== 'members') return spansOf(reading).map((span) => ({ span }));
  return reading.members.flatMap(({ name, probability }) => (probability >= 0.5 ? { choice: name } : []));
}

/** An engine that reads the same call, and is surer of it, keeps its own confidence. */
function readingOf(call: Call, own: Reading, confidence: number): Reading {
  if (isSameCall(own, call) && !own.unhonoured?.length && confidenceOf(own) >= confidence) return own;
  const { action, values } = call;
  const others = own.ranking.filter((entry) => entry.action !== action.name);
  const readings = action.parameters.map((parameter) => {
    const stated = values.filter(({ key }) => key === parameter.key);
    return [parameter.key, argumentOf(parameter, stated, confidence)] as const;
  });
  return {
    model: own.model,
    action: action.name,
    ranking: [
      { action: action.name, probability: confidence },
      ...others.map((entry) => ({ ...entry, probability: entry.probability * (1 - confidence) })),
    ],
    gates: { complete: confidence },
    arguments: Object.fromEntries(readings),
  };
}

function confidenceOf({ action, ranking, gates, arguments: read }: Reading): number {
  const onArguments = Object.values(read).flatMap((reading) => {
    if (reading.kind === 'members')
      return reading.members.map(({ probability }) => Math.max(probability, 1 - probability));
    return reading.kind === 'spans'
      ? reading.items.map(({ probability }) => probability)
      : reading.probability;
  });
  const chosen = ranking.find((entry) => entry.action === action)?.probability ?? 0;
  return Math.min(chosen, ...(Object.values(gates) as number[]), ...onArguments);
}

function argumentOf(
  parameter: Parameter,
  values: readonly MarkedValue[],
  probability: number,
): ArgumentReading {
  const [first] = values;
  if (!first) return { kind: 'absent', probability };
  const { choice, span } = first;
  const { reading } = typeOf(parameter);
  if (reading === 'spans')
    return { kind: 'spans', items: values.map((item) => ({ span: item.span!, probability })) };
  if (reading === 'members') {
    const members = values.map((one) => ({
      name: String(one.choice),
      probability,
      ...(one.span && { span: one.span }),
    }));
    return { kind: 'members', members };
  }
  if (choice === undefined) return { kind: 'span', span: span!, probability };
  if (typeof choice === 'boolean') return { kind: 'flag', value: choice, probability };
  return { kind: 'constant', name: choice, probability, ...(span && { span }) };
}
