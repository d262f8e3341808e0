/** Reading a sentence with stretches left out, and finding what was read in the whole sentence again. */
import type { Signature } from '../../../actions/signature';
import type { Conventions } from '../../../text/conventions';
import { type Span, spanOf } from '../../../text/span';
import type { ArgumentReading, Reading } from '../../engine';

export type Stretch = Omit<Span, 'text'>;

/** A sentence, and the action that it seems to ask for. */
export interface Attempt {
  readonly input: string;
  readonly conventions: Conventions;
  readonly signature: Signature;
  /** Reads another sentence, with the whole offer. `inPlace` is offered instead of the action. */
  read(input: string, inPlace?: Signature): Promise<Reading>;
}

/** What is given to a value whose ends the wording leaves open. It is too low to run unasked. */
export const UNSURE = 0.6;

/** `cuts` are in order. Nothing, if what remains asks for another action. */
export async function readWithout(
  attempt: Attempt,
  cuts: readonly Stretch[],
  inPlace?: Signature,
): Promise<Reading | undefined> {
  const { input, signature } = attempt;
  const shorter = cuts.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), input);
  const reading = await attempt.read(shorter, inPlace);
  if (reading.action !== signature.name) return undefined;

  const restore = (span: Span): Span => {
    let { start, end } = span;
    for (const cut of cuts) {
      if (start >= cut.start) start += cut.end - cut.start;
      if (end > cut.start) end += cut.end - cut.start;
    }
    return spanOf(input, start, end);
  };
  const placed = <T extends { span?: Span }>(one: T): T =>
    one.span ? { ...one, span: restore(one.span) } : one;
  const restored = (argument: ArgumentReading): ArgumentReading => {
    if (argument.kind === 'spans') return { ...argument, items: argument.items.map(placed) };
    if (argument.kind === 'members') return { ...argument, members: argument.members.map(placed) };
    return argument.kind === 'absent' ? argument : placed(argument);
  };
  return {
    ...reading,
    arguments: Object.fromEntries(
      Object.entries(reading.arguments).map(([key, one]) => [key, restored(one)]),
    ),
    ...(reading.unhonoured && { unhonoured: reading.unhonoured.map(restore) }),
  };
}

export function withArguments(reading: Reading, changes: Reading['arguments']): Reading {
  return { ...reading, arguments: { ...reading.arguments, ...changes } };
}

export function lacksRequired({ parameters }: Signature, reading: Reading): boolean {
  return parameters.some(({ key, optional }) => !optional && reading.arguments[key]?.kind === 'absent');
}
