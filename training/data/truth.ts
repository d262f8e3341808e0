import type { JsonArgument, Parameter } from '../../src/actions/signature';
import type { ArgumentReading, Reading } from '../../src/engines/engine';
import { parseDate } from '../../src/text/dates';
import { parseNumber } from '../../src/text/numbers';
import { type Case, CONVENTIONS } from './suite';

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
