/** Reads a JSON Schema as arguments. Its own validator has the last word, so these only say what to ask for. */
import { isRecord, type Json, type JsonSchema } from '../schemas/json-schema';
import type { ArgumentSpec } from '../types';
import type { Step } from '../types/definition';
import { WANTS_DATE } from '../types/json';

type Loosened<Spec> = Spec extends unknown ? Partial<Omit<Spec, 'key'>> : never;

/** What an input's schema cannot say of a field, by its key: a description, a `unit`, a `lookup`, another `type`. */
export type Fields = Readonly<Record<string, Loosened<ArgumentSpec>>>;

/** One argument of an input. */
export interface Leaf {
  /** Its `optional` is the leaf's own, whether or not an object above it is. */
  readonly spec: ArgumentSpec;
  readonly parents: readonly Step[];
  /** Absent where the leaf was declared with `@Argument`. */
  readonly schema?: JsonSchema;
  /** Its format and pattern are the schema's own. */
  readonly isDerived?: boolean;
  readonly nullable?: boolean;
  /** No sentence can state it. */
  readonly isJson?: boolean;
}

const TEXT_FORMATS = new Map(Object.entries({ email: 'email', uri: 'url', url: 'url', uuid: 'uuid' }));
/** Spec fields that may stand in a schema as they are, as in Zod's `.meta({ unit: 'kg' })`. */
const OWN_KEYWORDS = ['unit', 'prefer', 'multiline'];

export function keyOf({ parents, spec }: Pick<Leaf, 'parents'> & { spec: { key: string } }): string {
  return [...parents.map(({ name }) => name), spec.key].join('.');
}

export function membersOf(object: JsonSchema, parents: readonly Step[], fields: Fields): Leaf[] {
  const required = [object.required].flat();
  return Object.entries(object.properties as Record<string, Json>).flatMap(([name, schema]) =>
    leavesOf(name, isRecord(schema) ? schema : {}, !required.includes(name), parents, fields),
  );
}

export function leavesOf(
  key: string,
  source: JsonSchema,
  optional: boolean,
  parents: readonly Step[],
  fields: Fields,
): Leaf[] {
  const { schema, nullable } = withoutNull(source);
  const description = [schema.description, schema.title].find((text) => typeof text === 'string') ?? '';
  const field = fieldOf(fields, keyOf({ parents, spec: { key } }));
  if (hasMembers(schema) && !field.type && (optional || !nullable))
    return membersOf(schema, [...parents, { name: key, optional, description }], fields);

  const item =
    schema.type === 'array' && isRecord(schema.items) && !schema.prefixItems ? schema.items : undefined;
  const scalar = scalarOf(item ?? schema);
  const list = item && (scalar?.type === 'enum' ? { type: 'enum-list' } : { many: true });
  const own = OWN_KEYWORDS.flatMap((name) => (name in schema ? [[name, schema[name]] as const] : []));
  const isRetyped = 'lookup' in field || (field.type !== undefined && field.type !== scalar?.type);
  const isJson = !isRetyped && (!scalar || (item !== undefined && scalar.type === 'boolean'));
  const derived = isRetyped
    ? item && !('values' in field) && { many: true }
    : !isJson && { ...scalar, ...list, ...Object.fromEntries(own) };
  const spec = { key, description, optional, ...derived, ...field } as ArgumentSpec;
  const isDerived = isJson || !(isRetyped || 'format' in field || 'pattern' in field);
  return [{ spec, parents, schema, isDerived, nullable, isJson }];
}

export function fieldOf(fields: Fields, key: string): Fields[string] {
  return (Object.hasOwn(fields, key) ? fields[key] : undefined) ?? {};
}

export function hasMembers({ properties, additionalProperties }: JsonSchema): boolean {
  return isRecord(properties) && Object.keys(properties).length > 0 && !isOpen(additionalProperties);
}

function isOpen(additionalProperties: Json | undefined): boolean {
  return isRecord(additionalProperties) && Object.keys(additionalProperties).length > 0;
}

function scalarOf(schema: JsonSchema): ({ type: string } & Record<string, unknown>) | undefined {
  const { type, format, pattern, maxLength, minimum, maximum } = schema;
  const values = constantsIn(schema);
  if (values) return { type: 'enum', values };
  if (WANTS_DATE in schema || format === 'date' || format === 'date-time') return { type: 'date' };
  if (type === 'boolean') return { type };
  // Zod gives every integer the bounds of a safe one.
  const stated = (bound: unknown): unknown =>
    Math.abs(Number(bound)) < Number.MAX_SAFE_INTEGER ? bound : undefined;
  if (type === 'number' || type === 'integer') return { type, min: stated(minimum), max: stated(maximum) };
  if (type !== 'string') return undefined;
  const known = TEXT_FORMATS.get(format as string);
  return { type, maxLength, ...(known ? { format: known } : { pattern: hintOf(pattern) }) };
}

/**
 * Engines look for words that match a pattern. JSON Schema has lost its flags, and the validator may change the case
 * first, so case is ignored.
 */
function hintOf(pattern: Json | undefined): RegExp | undefined {
  if (typeof pattern !== 'string' || !/^\^.*[^\\]\$$/s.test(pattern)) return undefined;
  const flags =
    (/\[\^[^\]]*[a-z]-[a-z]/i.test(pattern) ? '' : 'i') + (/\\[pP]\{|\\u\{/.test(pattern) ? 'u' : '');
  return new RegExp(pattern, flags);
}

function constantsIn(schema: JsonSchema): Json[] | undefined {
  const branches = branchesOf(schema) ?? [schema];
  const values = branches.flatMap((branch) => ('const' in branch ? [branch.const] : (branch.enum ?? null)));
  const isName = (value: unknown): boolean =>
    typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  return values.length > 0 && values.every(isName) ? values : undefined;
}

function branchesOf({ anyOf, oneOf }: JsonSchema): JsonSchema[] | undefined {
  const branches = anyOf ?? oneOf;
  return Array.isArray(branches) ? branches.map((branch) => (isRecord(branch) ? branch : {})) : undefined;
}

function withoutNull(source: JsonSchema): { schema: JsonSchema; nullable: boolean } {
  const { anyOf, oneOf, ...rest } = source;
  const branches = branchesOf(source) ?? [source.type ?? []].flat().map((type) => ({ type }));
  const others = branches.filter(({ type }) => type !== 'null');
  if (others.length === branches.length) return { schema: source, nullable: false };
  const [only] = others;
  return {
    schema:
      only && others.length === 1 ? { ...only, ...rest, ...pick(only, 'type') } : { ...rest, anyOf: others },
    nullable: true,
  };
}

function pick(schema: JsonSchema, keyword: string): JsonSchema {
  return keyword in schema ? { [keyword]: schema[keyword] as Json } : {};
}

/** The schema with its references written out, and an intersection of objects as one. A cycle ends in `{}`. */
export function inlined(schema: JsonSchema, root = schema, above: readonly string[] = ['#']): JsonSchema {
  const { $ref, $defs, $schema, id, ...own } = schema;
  const inline = (part: Json, seen = above): Json =>
    Array.isArray(part)
      ? part.map((one) => inline(one, seen))
      : isRecord(part)
        ? inlined(part, root, seen)
        : part;
  const parts = Object.entries(own).map(([keyword, part]): [string, Json] => {
    if (keyword === 'properties' && isRecord(part))
      return [keyword, Object.fromEntries(Object.entries(part).map(([name, one]) => [name, inline(one)]))];
    return [keyword, ['enum', 'const', 'default', 'examples'].includes(keyword) ? part : inline(part)];
  });
  const { allOf, ...whole } = Object.fromEntries(parts);
  if (typeof $ref === 'string' && !above.includes($ref)) {
    const target = $ref
      .split('/')
      .slice(1)
      .reduce<unknown>((at, name) => (isRecord(at) ? at[name] : {}), root);
    return { ...(inline((target ?? {}) as Json, [...above, $ref]) as JsonSchema), ...whole };
  }
  return [allOf ?? []]
    .flat()
    .filter((part) => isRecord(part))
    .reduce(merged, whole);
}

function merged(a: JsonSchema, b: JsonSchema): JsonSchema {
  if (!isRecord(a.properties) || !isRecord(b.properties)) return { ...b, ...a };
  const required = [a.required ?? [], b.required ?? []].flat();
  return { ...b, ...a, properties: { ...a.properties, ...b.properties }, required };
}
