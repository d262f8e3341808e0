/** A postal address is read by its street alone, and then taken whole: as one text, or part by part. */
import type { Parameter, Signature } from '../../../actions/signature';
import { remembered } from '../../../remembered';
import { addressPartOf, findAddresses, type PostalAddress } from '../../../text/addresses';
import { overlaps } from '../../../text/span';
import type { ArgumentReading, Reading } from '../../engine';
import { type Attempt, readWithout, UNSURE, withArguments } from './shortened';

export function holdsAddress(parameter: Parameter): boolean {
  return (
    parameter.type === 'string' &&
    !parameter.many &&
    /^(?:whole|street)$/.test(addressPartOf(parameter) ?? '')
  );
}

export async function readAddress(attempt: Attempt, parameter: Parameter): Promise<Reading | undefined> {
  const { input, signature } = attempt;
  const parts = partsBeside(parameter, signature);
  for (const address of findAddresses(input)) {
    const { whole, line, isCertain } = address;
    const values = parts.length > 0 ? split(address, [parameter, ...parts]) : { [parameter.key]: whole };
    if (!values) continue;
    const cuts = [
      { start: whole.start, end: line.start },
      { start: line.end, end: whole.end },
    ];
    const reading = await readWithout(attempt, cuts, parts.length > 0 ? withoutParts(signature) : undefined);
    const street = reading?.arguments[parameter.key];
    if (!reading || street?.kind !== 'span' || !overlaps(street.span, line)) continue;
    const probability = Math.min(
      street.probability,
      isCertain && street.span.text === line.text ? 1 : UNSURE,
    );
    const read = Object.entries(values).map(([key, span]) => [key, { kind: 'span', span, probability }]);
    return withArguments(reading, Object.fromEntries(read) as Record<string, ArgumentReading>);
  }
  return undefined;
}

/** The city, the postcode and so on that go with a street. */
function partsBeside(street: Parameter, { parameters }: Signature): Parameter[] {
  const objectOf = ({ key }: Parameter): string => key.slice(0, key.lastIndexOf('.') + 1);
  return parameters.filter(
    (other) =>
      other.type === 'string' &&
      objectOf(other) === objectOf(street) &&
      addressPartOf(other) &&
      !holdsAddress(other),
  );
}

/** The action as if each address were one text. Engines index a signature by its identity, so there is one copy. */
const withoutParts = remembered((signature: Signature): Signature => {
  const parts = signature.parameters.filter(holdsAddress).flatMap((street) => partsBeside(street, signature));
  return {
    ...signature,
    parameters: signature.parameters.filter((parameter) => !parts.includes(parameter)),
  };
});

/** Nothing, unless every part that is stated has an argument of its own that takes it. */
function split(
  { parts }: PostalAddress,
  parameters: readonly Parameter[],
): Record<string, PostalAddress['whole']> | undefined {
  const values = Object.entries(parts ?? {}).map(([name, span]) => {
    const [taker, rival] = parameters.filter(
      (one) => (holdsAddress(one) ? 'street' : addressPartOf(one)) === name,
    );
    return taker && !rival && (taker.pattern?.test(span.text) ?? true)
      ? ([taker.key, span] as const)
      : undefined;
  });
  return parts && values.every((value) => value !== undefined) ? Object.fromEntries(values) : undefined;
}
