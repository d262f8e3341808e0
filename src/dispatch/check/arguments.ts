/** Keeps the first promise: each value is a declared constant, a boolean, or words that stand in the input. */
import type { Parameter, Problem, Signature } from '../../actions/signature';
import { typeOf } from '../../actions/types';
import { withItemsApart } from '../../actions/types/many';
import { parseValue, problemWith, type Unchecked } from '../../actions/values';
import type { ArgumentReading, Item, Member, Reading } from '../../engines/engine';
import type { Conventions } from '../../text/conventions';
import { overlaps, type Span } from '../../text/span';
import { listProblem } from './lists';
import type { Judgement } from '../results';

export interface Source {
  readonly input: string;
  readonly conventions: Conventions;
  readonly setThreshold: number;
}

interface Checked {
  readonly judgements: readonly Judgement[];
  readonly value?: unknown;
  readonly problem?: Problem;
  /** The words that the value was taken from, which no other argument may use. */
  readonly claims?: readonly Span[];
}

export function checkArguments(
  signature: Signature,
  readings: Reading['arguments'],
  source: Source,
): Unchecked & { readonly judgements: readonly Judgement[] } {
  const checked = signature.parameters.flatMap((parameter) => {
    const reading = Object.hasOwn(readings, parameter.key) ? readings[parameter.key] : undefined;
    return reading ? { parameter, ...checkArgument(parameter, reading, source) } : [];
  });
  const judgements = checked.flatMap((argument) => argument.judgements);
  const claims = checked.flatMap(({ parameter: { key }, claims = [] }) =>
    claims.map((span) => ({ key, span })),
  );

  const problemOf = (parameter: Parameter, items: readonly Span[]): Problem | undefined => {
    const { key } = parameter;
    const [rival] = items.flatMap((item) => {
      const first = claims.find(({ span }) => overlaps(span, item));
      return first?.span === item ? [] : first;
    });
    if (rival) return problemWith(key, `was read from the same words as '${rival.key}'`);
    if (!parameter.many || items.length === 0) return undefined;
    const list = {
      signature,
      parameter,
      items,
      claims: [...claims, ...judgements].flatMap(({ span }) => span ?? []),
    };
    const fault = listProblem(list, source.input, source.conventions);
    return fault === undefined ? undefined : problemWith(key, fault);
  };
  const values: Record<string, unknown> = {};
  const problems: Problem[] = [];
  for (const { parameter, value, claims = [], problem = problemOf(parameter, claims) } of checked) {
    if (problem) problems.push(problem);
    else values[parameter.key] = value;
  }
  return { values, problems, judgements };
}

function checkArgument(parameter: Parameter, reading: ArgumentReading, source: Source): Checked {
  const { key } = parameter;
  if (reading.kind === 'span' && parameter.many) return checkItems(parameter, [reading], source);
  if (reading.kind !== 'absent' && reading.kind !== typeOf(parameter).reading) {
    return { judgements: [], problem: invalidValue(key) };
  }
  if (reading.kind === 'spans') return checkItems(parameter, reading.items, source);
  if (reading.kind === 'members') return checkMembers(parameter, reading.members, source);

  const span = reading.kind === 'absent' ? undefined : located(reading.span, source.input);
  const stated = reading.kind !== 'absent';
  const judgements = [
    { kind: 'argument', name: key, stated, probability: reading.probability, ...(span && { span }) } as const,
  ];
  switch (reading.kind) {
    case 'absent':
      return { judgements };
    case 'flag':
      return { judgements, value: reading.value };
    case 'constant':
      return isDeclared(parameter, reading.name)
        ? { judgements, value: reading.name }
        : { judgements, problem: invalidValue(key) };
    case 'span':
      return { judgements, ...readSpan(parameter, span, source) };
  }
}

function readSpan(
  parameter: Parameter,
  span: Span | undefined,
  { input, conventions }: Source,
): Omit<Checked, 'judgements'> {
  const { key } = parameter;
  if (!span)
    return {
      problem: {
        key,
        message: `Model returned a value for parameter '${key}' that is not part of the input.`,
      },
    };
  if (typeOf(parameter).find && [span.start, span.end].some((offset) => cutsNumber(input, offset))) {
    return { problem: problemWith(key, 'was read from only a part of a number') };
  }
  const claim = typeOf(parameter).widen?.(span, input, parameter, conventions) ?? span;
  const parsed = parseValue(parameter, claim.text, conventions);
  return {
    claims: [claim],
    ...(parsed.ok ? { value: parsed.value } : { problem: problemWith(key, parsed.problem) }),
  };
}

/** Each item is checked as a value of its own, and they stand in the order of the input. */
function checkItems(parameter: Parameter, items: readonly Item[], source: Source): Checked {
  const apart = typeOf(parameter).find ? { ...source, input: withItemsApart(source.input) } : source;
  const checked = items
    .toSorted((a, b) => a.span.start - b.span.start)
    .map((item) => checkArgument({ ...parameter, many: false }, { ...item, kind: 'span' }, apart));
  return {
    judgements: checked.flatMap(({ judgements }) => judgements),
    claims: checked.flatMap(({ claims = [] }) => claims),
    problem: checked.find(({ problem }) => problem)?.problem,
    value: items.length > 0 ? checked.map(({ value }) => value) : undefined,
  };
}

/** Each member counts, included or not: doubt about leaving one out is doubt about the set. */
function checkMembers(
  parameter: Parameter,
  members: readonly Member[],
  { input, setThreshold }: Source,
): Checked {
  const { key } = parameter;
  const judgements = members.map(({ name, probability, span }): Judgement & { member: string } => {
    const stated = probability >= setThreshold;
    const place = stated ? located(span, input) : undefined;
    const certainty = Math.max(probability, 1 - probability);
    return {
      kind: 'argument',
      name: key,
      member: name,
      stated,
      probability: certainty,
      ...(place && { span: place }),
    };
  });
  const included = judgements.filter(({ stated }) => stated);
  if (!included.every(({ member }) => isDeclared(parameter, member)))
    return { judgements: [], problem: invalidValue(key) };
  if (included.every(({ span }) => span))
    included.sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
  return { judgements, value: included.length > 0 ? included.map(({ member }) => member) : undefined };
}

/** The span, if the input really has that text at that place. */
export function located(span: Span | undefined, input: string): Span | undefined {
  if (!span) return undefined;
  const { text, start, end } = span;
  const isReal = start >= 0 && start < end && end <= input.length && input.slice(start, end) === text;
  return isReal ? { text, start, end } : undefined;
}

/** The `4` of `42`, or the `200` of `1,200.50`, stands in the input but is not what it says. */
function cutsNumber(input: string, offset: number): boolean {
  const marked = `${input.slice(Math.max(0, offset - 2), offset)}\0${input.slice(offset, offset + 2)}`;
  return /\p{Nd}(?:[.,]?\0|\0[.,])\p{Nd}/u.test(marked);
}

function isDeclared({ constants }: Parameter, name: string): boolean {
  return constants.some((constant) => constant.name === name);
}

function invalidValue(key: string): Problem {
  return { key, message: `Model returned an invalid value for parameter '${key}'.` };
}
