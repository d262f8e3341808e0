/** An action's `input`: one parameter that is built from several arguments, by a class or a Standard Schema. */
import { isDeepStrictEqual } from 'node:util';

import { didYouMean } from '../../text/suggest';
import type { Class } from '../declarations';
import { setAt, valueAt } from '../nesting';
import { isStandardSchema, type StandardSchema } from '../schemas/standard';
import { copyOf, toJson } from '../shown';
import type { JsonArgument, JsonArguments, Problem } from '../signature';
import type { Parameter } from '../types';
import { expect } from '../types/definition';
import { WANTS_DATE } from '../types/json';
import { classFrontEnd } from './class';
import type { FrontEnd, Issue, PlacedLeaf } from './front-end';
import { type Fields, keyOf } from './leaves';
import { standardFrontEnd } from './standard';

export type InputSource = Class | StandardSchema;

/** Checked values by key: as a method takes them, and as they are shown. */
export interface Values {
  readonly typed: Readonly<Record<string, unknown>>;
  readonly json: JsonArguments;
}

export interface Unfit {
  readonly missing: readonly string[];
  readonly problems: readonly Problem[];
}

export function frontEndOf(source: unknown, fields: Fields = {}): FrontEnd {
  const isStandard = isStandardSchema(source);
  expect(
    isStandard || typeof source === 'function',
    "`input` must be a class or a Standard Schema, such as Zod's",
  );
  const frontEnd = isStandard ? standardFrontEnd(source, fields) : classFrontEnd(source as Class, fields);
  const keys = frontEnd.leaves.map(keyOf);
  const unknown = Object.keys(fields).find((key) => !keys.includes(key));
  if (unknown === undefined) return frontEnd;
  throw new Error(`\`fields\` has "${unknown}", which the input has not.${didYouMean(unknown, keys)}`);
}

/** Builds the input, and says what it then holds. `parameters` are this caller's, with their constants. */
export async function buildInput(
  frontEnd: FrontEnd,
  parameters: readonly Parameter[],
  values: Values,
): Promise<Unfit | (Values & { readonly value: unknown })> {
  const { leaves } = frontEnd;
  const { plain, missing } = plainOf(leaves, values);
  if (missing.length > 0) return { missing, problems: [] };

  // Taken first, since a transform may change what it is given.
  const before = toJson(plain);
  const built = await frontEnd.parse(plain);
  if ('issues' in built) return { missing: [], problems: problemsOf(built.issues, leaves) };

  const typed = copyOf({ ...built.shown });
  const json = toJson(typed) as Record<string, JsonArgument>;
  for (const leaf of leaves) {
    const key = keyOf(leaf);
    const after = valueAt(json, leaf.shownAt) as JsonArgument | undefined;
    if (after === undefined) continue;
    const isKept = Object.hasOwn(values.json, key) && isDeepStrictEqual(after, valueAt(before, leaf.givenAt));
    const parameter = parameters.find((candidate) => candidate.key === key) as Parameter;
    setAt(json, leaf.shownAt, isKept ? values.json[key] : byName(after, parameter));
  }
  return { value: built.value, typed, json };
}

/** A leaf is missing only once its object is there, and an optional object is there once any of its leaves is. */
function plainOf(
  leaves: readonly PlacedLeaf[],
  values: Values,
): { plain: Record<string, unknown>; missing: string[] } {
  const plain = {};
  const missing: string[] = [];
  const isStated = (leaf: PlacedLeaf): boolean => Object.hasOwn(values.typed, keyOf(leaf));
  for (const leaf of leaves.filter(isStated)) setAt(plain, leaf.givenAt, givenFor(leaf, values));
  for (const leaf of leaves.filter((one) => !isStated(one))) {
    const isThere = leaf.parents.every(({ optional }, depth) => {
      const place = leaf.givenAt.slice(0, depth + 1);
      if (!optional && valueAt(plain, place) === undefined) setAt(plain, place, {});
      return valueAt(plain, place) !== undefined;
    });
    if (!isThere || leaf.spec.optional) continue;
    if (leaf.nullable) setAt(plain, leaf.givenAt, null);
    else missing.push(keyOf(leaf));
  }
  return { plain, missing };
}

/** A schema that takes its dates as text gets them so. */
function givenFor(leaf: PlacedLeaf, { typed, json }: Values): unknown {
  const key = keyOf(leaf);
  const schema = JSON.stringify(leaf.schema ?? WANTS_DATE);
  if (!leaf.spec.type?.startsWith('date') || schema.includes(WANTS_DATE)) return typed[key];
  return schema.includes('"date-time"') ? toJson(typed[key]) : copyOf(json[key]);
}

/** A default, or what a transform gave, may be one of the constants. */
function byName(value: JsonArgument, parameter: Parameter): JsonArgument {
  if (Array.isArray(value)) return value.map((item: JsonArgument) => byName(item, parameter));
  return parameter.constants.find((constant) => constant.value === value)?.name ?? value;
}

function problemsOf(issues: readonly Issue[], leaves: readonly PlacedLeaf[]): Problem[] {
  const byKey = new Map<string, string[]>();
  for (const { path, message } of issues) {
    const leaf = leaves.find(({ givenAt }) => givenAt.every((name, index) => name === path[index]));
    const key = leaf ? keyOf(leaf) : path.join('.');
    const within = leaf ? path.slice(leaf.givenAt.length).join('.') : '';
    byKey.set(key, [...(byKey.get(key) ?? []), within ? `${message} (at ${within})` : message]);
  }
  return [...byKey].map(([key, messages]) => {
    const subject = key ? `Parameter '${key}' is` : 'The arguments are';
    return { key, message: `${subject} not valid: ${messages.slice(0, 10).join('; ').replace(/\.$/, '')}.` };
  });
}
