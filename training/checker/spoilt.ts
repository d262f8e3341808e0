/** Wrong calls made from a right one, for the mistakes that the scorers make too seldom to teach. */
import type { Parameter } from '../../src/actions/signature';
import type { ArgumentReading } from '../../src/engines/engine';
import type { Call } from '../../src/engines/local/checker/passage';
import { type Span, spanOf } from '../../src/text/span';
import { holdsText } from '../data/rewording';
import type { Case } from '../data/suite';
import type { Random } from '../random';

export interface Spoilt {
  readonly call: Call;
  /** The words that it does not honour. */
  readonly words?: Omit<Span, 'text'>;
  /** The arguments that are wrong. */
  readonly keys: readonly string[];
}

type Spoiler = (call: Call, parameter: Parameter, random: Random) => Spoilt | undefined;

const ABSENT = { kind: 'absent', probability: 1 } as const;

function changed(call: Call, changes: Record<string, ArgumentReading>, words?: Spoilt['words']): Spoilt {
  const keys = Object.keys(changes);
  return { call: { ...call, arguments: { ...call.arguments, ...changes } }, keys, ...(words && { words }) };
}

function wordsOf({ arguments: read }: Call, { key }: Parameter): Span | undefined {
  const reading = read[key];
  return reading && 'span' in reading ? reading.span : undefined;
}

const valueDropped: Spoiler = (call, parameter) =>
  changed(call, { [parameter.key]: ABSENT }, wordsOf(call, parameter));

/** The value's words then narrow the request in a way that the action cannot. A free text would be a mere remark. */
const argumentRemoved: Spoiler = (call, parameter) => {
  const words = wordsOf(call, parameter);
  if (!words || holdsText(parameter) || /reason|cause/i.test(parameter.key)) return undefined;
  const parameters = call.action.parameters.filter((other) => other !== parameter);
  return { call: { ...call, action: { ...call.action, parameters } }, words, keys: [] };
};

const valuesSwapped: Spoiler = (call, { key, type }, random) => {
  const alike = call.action.parameters.filter((one) => one.key !== key && one.type === type);
  const other = random.pick(alike);
  const reading = call.arguments[key]!;
  if (alike.length === 0 || reading.kind !== 'span') return undefined;
  return changed(call, { [key]: call.arguments[other.key] ?? ABSENT, [other.key]: reading });
};

const otherChoice: Spoiler = (call, { key, constants }, random) => {
  const reading = call.arguments[key]!;
  if (reading.kind === 'flag') return changed(call, { [key]: { ...reading, value: !reading.value } });
  if (reading.kind !== 'constant' || constants.length < 2) return undefined;
  const { name } = random.pick(constants.filter((constant) => constant.name !== reading.name));
  return changed(call, { [key]: { kind: 'constant', name, probability: 1 } }, reading.span);
};

const textCutShort: Spoiler = (call, parameter, random) => {
  const span = holdsText(parameter) ? wordsOf(call, parameter) : undefined;
  const cuts = [...(span?.text.matchAll(/[,;:.]? (?=\S+ )/g) ?? [])];
  if (!span || cuts.length === 0) return undefined;
  const end = span.start + (cuts.find(([gap]) => gap !== ' ') ?? random.pick(cuts)).index;
  const reading = { kind: 'span', span: spanOf(call.input, span.start, end), probability: 1 } as const;
  return changed(call, { [parameter.key]: reading }, { start: end, end: span.end });
};

const itemLost: Spoiler = (call, { key }, random) => {
  const reading = call.arguments[key]!;
  if (reading.kind !== 'spans' || reading.items.length < 2) return undefined;
  const lost = random.pick(reading.items);
  return changed(
    call,
    { [key]: { kind: 'spans', items: reading.items.filter((item) => item !== lost) } },
    lost.span,
  );
};

/** Each with the number of its tickets in the draw. */
const SPOILERS = (
  [
    [valueDropped, 1],
    [argumentRemoved, 2],
    [valuesSwapped, 3],
    [otherChoice, 3],
    [textCutShort, 3],
    [itemLost, 6],
  ] as const
).flatMap(([spoiler, tickets]) => new Array<Spoiler>(tickets).fill(spoiler));

export function spoil(right: Call, { accept }: Case, random: Random): Spoilt | undefined {
  const stated = right.action.parameters.filter(
    ({ key }) =>
      (right.arguments[key] ?? ABSENT).kind !== 'absent' &&
      right.arguments[key]?.kind !== 'members' &&
      !accept[key]?.includes(null),
  );
  return random.pick(
    stated.flatMap((parameter) => SPOILERS.flatMap((spoiler) => spoiler(right, parameter, random) ?? [])),
  );
}
