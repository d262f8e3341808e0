import type { JsonArgument, JsonArguments, Signature } from '../actions/signature';
import { messageOf } from '../errors';
import type { Conventions } from '../text/conventions';

/** A labelled sentence whose labels fit the actions. */
export interface Case {
  readonly line: number;
  readonly input: string;
  /** Null where nothing may run. */
  readonly action: string | null;
  readonly arguments: JsonArguments;
  /** Other right values, by key. Null among them means that leaving the argument out is right too. */
  readonly accept: Readonly<Record<string, readonly (JsonArgument | null)[]>>;
  /** The actions to offer, where that is not all of them. */
  readonly allowed?: readonly string[];
  readonly kind?: string;
}

/** A line of a case file. Reading its fields throws a `CaseProblem` where it is malformed. */
export interface Entry {
  readonly line: number;
  fields(): unknown;
}

/** What labels are checked against, and how their numbers and dates are read. */
export interface LabelContext {
  readonly actions: ReadonlyMap<string, Signature>;
  readonly conventions: Conventions;
  /** What is wrong with an action that is not among them. Default: that it is not offered. */
  readonly whenUnknown?: string;
}

/** Something that is wrong with a case file. The reader adds the file's name and the line. */
export class CaseProblem extends Error {}

export function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new CaseProblem(`${subject} is not one whole JSON value (${messageOf(error)}).`);
  }
}

/** A trap looks like a plain request and is not. Refusing it is right, and so is running its own call, if it has one. */
export const isTrap = ({ kind }: Case): boolean => kind?.trim().toLowerCase() === 'trap';

/** A case that ought to run. */
export const isInScope = (labelled: Case): boolean => labelled.action !== null && !isTrap(labelled);

/** Every value that is right for an argument, the expected one first. Null stands for leaving it out. */
export function rightValues(labelled: Case, key: string): (JsonArgument | null)[] {
  return [ownValue(labelled.arguments, key) ?? null, ...(ownValue(labelled.accept, key) ?? [])];
}

/** An argument may be called `constructor`. */
export function ownValue<T>(values: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(values, key) ? values[key] : undefined;
}
