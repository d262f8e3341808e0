/** `lookup`: from the words that name a record to the value that the method takes. */
import { DispatcherError, messageOf, throwIfAborted } from '../errors';
import type { Call } from './caller';
import type { JsonArguments } from './signature';
import type { Lookup, LookupChoice } from './types/text';

/** More would help nobody choose. */
const MAX_CHOICES = 20;
/** `Sam Smith (42)`, as constants that share a name are told apart. */
const PICK = /^(.+) \(([^()]+)\)$/s;

/** What to give for an argument, in a call by name, to mean one of the choices that its words gave. */
export function pickOf(words: string, { value }: LookupChoice): string {
  return `${words} (${value})`;
}

/** The records that a call's words name. */
export interface Records {
  readonly values: Readonly<Record<string, unknown>>;
  readonly names: JsonArguments;
}

/** Words that name no record, or several. */
export interface Unresolved {
  readonly key: string;
  /** Its place in a list. */
  readonly index?: number;
  readonly choices: readonly LookupChoice[];
}

/** Asks one after another, under one time limit, and stops at the first words that do not name one record. */
export async function findRecords(
  lookups: ReadonlyMap<string, Lookup>,
  stated: JsonArguments,
  call: Call,
  timeoutMs: number,
): Promise<Records | Unresolved> {
  const [values, names]: [Record<string, unknown>, Record<string, string | string[]>] = [{}, {}];
  const deadline = performance.now() + timeoutMs;
  for (const [key, lookup] of lookups) {
    const given = Object.hasOwn(stated, key) ? (stated[key] as string | string[] | null) : null;
    if (given === null) continue;
    const isList = typeof given !== 'string';
    const found: LookupChoice[] = [];
    for (const words of [given].flat()) {
      const choices = await choicesFor(words, (text) => ask(lookup, key, text, call, deadline));
      if (choices.length !== 1)
        return { key, ...(isList && { index: found.length }), choices: choices.slice(0, MAX_CHOICES) };
      found.push(...choices);
    }
    const shaped = <T>(items: T[]): T | T[] => (isList ? items : (items[0] as T));
    values[key] = shaped(found.map(({ value }) => value));
    names[key] = shaped(found.map(({ name }) => name));
  }
  return { values, names };
}

async function choicesFor(
  words: string,
  find: (text: string) => Promise<LookupChoice[]>,
): Promise<LookupChoice[]> {
  const [, head, picked] = PICK.exec(words) ?? [];
  if (head === undefined) return find(words);
  const choices = await find(head);
  const choice =
    choices.find(({ value }) => String(value) === picked) ??
    choices.find(({ value }) => picked?.startsWith(`${value}: `));
  if (choice) {
    const hasNamesake = choices.some((other) => other !== choice && other.name === choice.name);
    return [hasNamesake ? { ...choice, name: toldApart(choice) } : choice];
  }
  // The brackets may be the name's own, as in `Acme (UK)`. A pick whose record is gone must not fall to its namesake.
  const brackets = words.slice(head.length + 1).toLowerCase();
  return (await find(words)).filter(({ name }) => name.toLowerCase().includes(brackets));
}

/** An approver has to see which of two namesakes is meant. The name still serves as a pick. */
function toldApart({ name, value, description }: LookupChoice): string {
  return description ? `${name} (${value}: ${description.replace(/[()]/g, '')})` : `${name} (${value})`;
}

async function ask(
  lookup: Lookup,
  key: string,
  text: string,
  call: Call,
  deadline: number,
): Promise<LookupChoice[]> {
  const limit = new AbortController();
  const late = (): Error => new Error('It took longer than typesafe.validation.lookup-timeout-ms.');
  const timer = setTimeout(() => limit.abort(late()), Math.max(0, deadline - performance.now()));
  const abort = (): void => limit.abort(call.signal?.reason);
  const aborted = new Promise<never>((_resolve, reject) => {
    limit.signal.addEventListener('abort', () => reject(late()));
  });
  call.signal?.addEventListener('abort', abort);
  try {
    throwIfAborted(call.signal);
    if (performance.now() > deadline) throw late();
    return checked(await Promise.race([lookup(text, { ...call, signal: limit.signal }), aborted]));
  } catch (error) {
    throwIfAborted(call.signal);
    const message = `${call.action}: the lookup of "${key}" failed: ${messageOf(error)}`;
    throw new DispatcherError('CHOICES_FAILED', message, { cause: error });
  } finally {
    clearTimeout(timer);
    call.signal?.removeEventListener('abort', abort);
  }
}

/** One for each value, with only the fields that may be shown: a lookup may well return whole rows. */
function checked(found: unknown): LookupChoice[] {
  if (!Array.isArray(found)) throw new Error('It must give an array of { name, value }.');
  const choices = found.map((one: Partial<LookupChoice> | null) => {
    const { name, value, description } = one ?? {};
    if (
      typeof name !== 'string' ||
      !(typeof value === 'string' || (value !== undefined && Number.isFinite(value)))
    )
      throw new Error('Each choice needs text as its `name`, and text or a number as its `value`.');
    return [value, { name, value, ...(typeof description === 'string' && { description }) }] as const;
  });
  return [...new Map(choices).values()];
}
