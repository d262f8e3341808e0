/**
 * The weights were fitted on short, single values. A list, a postal address or text over several lines is cut down to
 * one of those, the shorter sentence is read, and the value is given back whole.
 */
import type { Parameter, Signature } from '../../../actions/signature';
import { remembered } from '../../../remembered';
import type { Reading, ReadRequest } from '../../engine';
import { holdsAddress, readAddress } from './addresses';
import { readLines } from './lines';
import { isLongList, readList } from './lists';
import type { Attempt } from './shortened';

type Read = (request: ReadRequest) => Promise<Reading>;

/** After this many readings of one request, no further value is shortened. */
const MAX_READINGS = 16;

const SHORTENINGS: readonly [
  applies: (parameter: Parameter) => boolean,
  read: (attempt: Attempt, parameter: Parameter) => Promise<Reading | undefined>,
][] = [
  [holdsAddress, readAddress],
  [({ multiline, many }) => !!multiline && !many, readLines],
  [isLongList, readList],
];

export function withLongValues(readPlainly: Read): Read {
  const offerWith = remembered((actions: readonly Signature[]) =>
    remembered((inPlace: Signature) => actions.map((one) => (one.name === inPlace.name ? inPlace : one))),
  );

  return (request) => {
    const readings: { input: string; actions: readonly Signature[]; reading: Promise<Reading> }[] = [];
    const read = (input: string, actions: readonly Signature[]): Promise<Reading> => {
      const known = readings.find((one) => one.input === input && one.actions === actions);
      if (known) return known.reading;
      const reading = readWhole(input, actions);
      readings.push({ input, actions, reading });
      return reading;
    };
    // A shortened sentence comes back here, since it may hold another long value.
    const readWhole = async (input: string, actions: readonly Signature[]): Promise<Reading> => {
      const plain = await readPlainly({ ...request, input, actions });
      for (const signature of likeliest(plain, actions)) {
        const attempt: Attempt = {
          input,
          conventions: request.conventions,
          signature,
          read: (shorter, inPlace) =>
            shorter === input && !inPlace
              ? Promise.resolve(plain)
              : read(shorter, inPlace ? offerWith(actions)(inPlace) : actions),
        };
        for (const [applies, readLong] of SHORTENINGS) {
          for (const parameter of signature.parameters.filter(applies)) {
            const reading = readings.length < MAX_READINGS && (await readLong(attempt, parameter));
            if (reading) return reading;
          }
        }
      }
      return plain;
    };
    return read(request.input, request.actions);
  };
}

/** A long value can mislead the ranking, so the runners-up are tried too. The shorter sentence must choose the action. */
function likeliest({ ranking }: Reading, actions: readonly Signature[]): Signature[] {
  return ranking.flatMap(({ action }) => actions.find(({ name }) => name === action) ?? []);
}
