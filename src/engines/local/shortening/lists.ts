/** A list is read as several sentences that each keep one of its items. They must all ask for the same call. */
import type { Parameter } from '../../../actions/signature';
import { takesSeveral } from '../../../actions/types';
import { parseNumber } from '../../../text/numbers';
import { overlaps, type Span, spanOf } from '../../../text/span';
import type { ArgumentReading, Gates, Item, Member, Reading } from '../../engine';
import { MAX_CONSTANTS_BY_MEANING } from '../analysis/parameter-profile';
import { constantSpeltBy } from '../analysis/large-enums';
import { type Enumeration, findEnumerations, type Piece, shapeOf } from './enumerations';
import { type Attempt, lacksRequired, readWithout, UNSURE, withArguments } from './shortened';

/** Items of one shape share a reading, and so do all that come after this many shapes. */
const MAX_SHAPES = 6;
const MAX_ENUMERATIONS = 4;
const COUNT =
  /\b(?:both |(?:(?:these|those|the following|the) )?(?<count>\w+) (?<noun>\p{L}+s)[,:]\s+)(?=#?$)/diu;

interface Kept extends Item {
  readonly reading: Reading;
}

/** The weights know a set of a few constants, and no other list. */
export function isLongList(parameter: Parameter): boolean {
  return (
    takesSeveral(parameter) && (!!parameter.many || parameter.constants.length > MAX_CONSTANTS_BY_MEANING)
  );
}

export async function readList(attempt: Attempt, parameter: Parameter): Promise<Reading | undefined> {
  const { input, conventions, signature } = attempt;
  const readings: (Reading | undefined)[] = [];
  for (const whole of findEnumerations(input, conventions, signature, parameter).slice(0, MAX_ENUMERATIONS)) {
    const reading = await readEnumeration(attempt, parameter, whole);
    readings.push(reading);
    // The first piece may be another argument's, or the end of a remark: `on order 7, 12 and 13`.
    const isSettled = reading && !lacksRequired(signature, reading) && !opensOddly(whole);
    if (!isSettled && whole.pieces.length > 2)
      readings.push(await readEnumeration(attempt, parameter, { ...whole, pieces: whole.pieces.slice(1) }));
  }
  return readings
    .filter((reading) => reading !== undefined)
    .sort((a, b) => certaintyOf(b) - certaintyOf(a))[0];
}

function opensOddly({ pieces: [first, ...others] }: Enumeration): boolean {
  return others.every(({ kind }) => kind !== first!.kind);
}

function certaintyOf({ gates }: Reading): number {
  return Math.min(...(Object.values(gates) as number[]));
}

async function readEnumeration(
  attempt: Attempt,
  parameter: Parameter,
  { pieces: guessed, isDoubtful }: Enumeration,
): Promise<Reading | undefined> {
  const pieces = [...guessed];
  const last = pieces.length - 1;
  const keep = (index: number): Promise<Kept | undefined> => readKeeping(attempt, parameter, pieces, index);
  // No comma marks where the first item starts and the last one ends, so the engine says it.
  for (const index of parameter.many ? [0, last] : []) {
    const [piece, kept] = [pieces[index]!, await keep(index)];
    if (!kept) return undefined;
    if (piece.kind === 'literal') continue;
    const { start, end } =
      index === 0 ? { ...piece, start: kept.span.start } : { ...piece, end: kept.span.end };
    const value = spanOf(attempt.input, start, end);
    pieces[index] = { ...piece, ...value, value };
  }

  const byShape = new Map<string, Kept>();
  const items: Item[] = [];
  for (const [index, piece] of pieces.entries()) {
    const shape = index === last && piece.kind !== 'literal' ? 'last' : shapeOf(piece);
    const kept = byShape.get(shape) ?? (byShape.size < MAX_SHAPES ? await keep(index) : undefined);
    if (!kept && byShape.size < MAX_SHAPES) return undefined;
    if (kept) byShape.set(shape, kept);
    items.push({
      span: piece.value,
      probability: Math.min(kept?.probability ?? UNSURE, isDoubtful ? UNSURE : 1),
    });
  }
  const list = parameter.many ? ({ kind: 'spans', items } as const) : asMembers(parameter, items);
  const readings = Array.from(byShape.values(), ({ reading }) => reading);
  return list && withArguments(weakest(readings, parameter.key), { [parameter.key]: list });
}

/** Nothing, unless the one piece that is kept is read as the argument. */
async function readKeeping(
  attempt: Attempt,
  parameter: Parameter,
  pieces: readonly Piece[],
  index: number,
): Promise<Kept | undefined> {
  const [first, piece, last] = [pieces[0]!, pieces[index]!, pieces.at(-1)!];
  const after = /^ (?:both|all)\b/i.exec(attempt.input.slice(last.end));
  const reading = await readWithout(attempt, [
    ...countBefore(attempt, pieces),
    { start: first.start, end: piece.start },
    { start: piece.end, end: last.end + (after?.[0].length ?? 0) },
  ]);
  if (!reading) return undefined;
  const argument = reading.arguments[parameter.key];
  const isUnread = Object.values(reading.arguments).every(
    (other) => !('span' in other && other.span && overlaps(other.span, piece)),
  );
  // Where the list is needed and these words have no other use, their being listed speaks for them.
  if (argument?.kind === 'absent' && !parameter.optional && isUnread)
    return { reading, span: piece.value, probability: UNSURE };
  const item = onlyItem(argument);
  if (!item || !overlaps(item.span, piece)) return undefined;
  const lettersOf = ({ text }: Span): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  const isWhole = piece.kind === 'literal' || lettersOf(item.span) === lettersOf(piece);
  return { reading, span: item.span, probability: Math.min(item.probability, isWhole ? 1 : UNSURE) };
}

/** The words that only say how many items follow: `both`, or the `these 2` and the comma of `these 2 tickets, `. */
function countBefore({ input, conventions }: Attempt, pieces: readonly Piece[]): Omit<Span, 'text'>[] {
  const match = COUNT.exec(input.slice(0, pieces[0]!.start));
  const { count = 'both', noun } = match?.groups ?? {};
  const number = /^both$/i.test(count) ? { ok: true, value: 2 } : parseNumber(count, conventions);
  if (!match || !number.ok || number.value !== pieces.length) return [];
  const end = match.index + match[0].length;
  if (!noun) return [{ start: match.index, end }];
  const mark = match.indices!.groups!.noun![1];
  return [
    { start: match.index, end: mark - noun.length },
    { start: mark, end: mark + 1 },
  ];
}

function onlyItem(argument: ArgumentReading | undefined): Item | undefined {
  if (argument?.kind !== 'members') return argument?.kind === 'span' ? argument : undefined;
  const [member, other] = argument.members.filter(({ probability }) => probability >= 0.5);
  return member?.span && !other ? { span: member.span, probability: member.probability } : undefined;
}

function asMembers(parameter: Parameter, items: readonly Item[]): ArgumentReading | undefined {
  const members = items.flatMap((item): Member | [] => {
    const name = constantSpeltBy(item.span.text, parameter.constants);
    return name === undefined ? [] : { name, ...item };
  });
  return members.length === items.length ? { kind: 'members', members } : undefined;
}

/** The first reading, with the lowest of each gate. Where they differ in another argument, it is unsure. */
function weakest(readings: readonly Reading[], listKey: string): Reading {
  const valuesOf = (reading: Reading): string =>
    JSON.stringify({ ...reading.arguments, [listKey]: null }, (key, value: unknown) =>
      key === 'probability' ? (value as number) >= 0.5 : value,
    );
  const first = readings[0]!;
  const gates: Partial<Record<keyof Gates, number>> = {
    complete: readings.every((reading) => valuesOf(reading) === valuesOf(first)) ? 1 : UNSURE,
  };
  for (const reading of readings) {
    for (const [name, probability] of Object.entries(reading.gates) as [keyof Gates, number][])
      gates[name] = Math.min(gates[name] ?? 1, probability);
  }
  const unhonoured = readings.flatMap((reading) => reading.unhonoured ?? []);
  return { ...first, gates, ...(unhonoured.length > 0 && { unhonoured }) };
}
