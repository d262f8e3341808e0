import { type Json, type JsonObject, type Path, renderPath, setOwn } from '../json';
import type { Model } from '../schema/model';
import type { Rule } from '../schema/rule';
import type { Shape, Slot } from '../schema/shape';
import { type Census, type Dialect, type DialectRules, DIALECTS } from './dialects';
import { findReuse, isWorthSaying } from './walk';

export interface StrippedKeyword {
  /** A JSONPath, with `[*]` for any item of a list. */
  readonly path: string;
  readonly keyword: string;
}

export interface LoweredSchema {
  /** What to send. When `recommendPromptFallback` is set it is the full schema, not fit for a strict mode. */
  readonly schema: JsonObject;
  /** The key that the value was put under, because the provider wants an object at the root. */
  readonly envelope?: string;
  /** What the provider will not enforce. Decoding does. */
  readonly stripped: readonly StrippedKeyword[];
  /** Whether constrained decoding would refuse the schema, or could not produce every valid value. */
  readonly recommendPromptFallback: boolean;
  readonly reasons: readonly string[];
}

const ENVELOPE = 'value';
const ANY_ITEM = -1;

const LIMIT_NAMES: Record<keyof Census, string> = {
  properties: 'properties',
  optionalProperties: 'optional properties',
  unionProperties: 'properties with a union type',
  enumValues: 'enum values',
  nameCharacters: 'characters of names and enum values',
  depth: 'levels of nesting',
};

/** Rewrites a schema in the subset that a provider's constrained decoding accepts. It only ever drops constraints. */
export function lower(model: Model, dialect: Dialect): LoweredSchema {
  const rules = DIALECTS[dialect];
  const writer = new WireWriter(model.root, rules);
  const [only, another] = model.root.shapes;
  const isObject = only?.type === 'object' && !only.values && !another;
  const envelope = rules.objectRoot && !isObject ? ENVELOPE : undefined;
  let schema = only && isObject ? writer.body(only, [], model.root.description) : writer.slot(model.root, []);
  if (envelope)
    schema = {
      type: 'object',
      properties: { [envelope]: schema },
      required: [envelope],
      additionalProperties: false,
    };
  if (writer.definitions.size > 0) schema.$defs = Object.fromEntries(writer.definitions);

  const reasons = [...writer.obstacles];
  for (const [name, limit] of Object.entries(rules.limits) as [keyof Census, number][]) {
    const count = writer.census[name] + (name === 'depth' && envelope ? 1 : 0);
    if (count > limit) reasons.push(`it has ${count} ${LIMIT_NAMES[name]}, and the limit is ${limit}`);
  }
  if (reasons.length === 0)
    return {
      schema,
      ...(envelope && { envelope }),
      stripped: writer.stripped,
      recommendPromptFallback: false,
      reasons,
    };
  const full = (typeof model.source === 'object' ? model.source : {}) as JsonObject;
  return { schema: full, stripped: [], recommendPromptFallback: true, reasons };
}

class WireWriter {
  readonly definitions = new Map<string, JsonObject>();
  readonly stripped: StrippedKeyword[] = [];
  readonly obstacles = new Set<string>();
  readonly census: Census = {
    properties: 0,
    optionalProperties: 0,
    unionProperties: 0,
    enumValues: 0,
    nameCharacters: 0,
    depth: 0,
  };
  readonly #names: ReadonlyMap<Shape, string>;

  constructor(
    root: Slot,
    private readonly dialect: DialectRules,
  ) {
    const { names, isRecursive } = findReuse(root);
    this.#names = names;
    if (isRecursive && !dialect.recursion) this.obstacles.add('it is recursive');
  }

  slot(slot: Slot, path: Path, addNull = false): JsonObject {
    const { shapes, description } = slot;
    if (shapes.length === 0) this.obstacles.add(`${shown(path)} allows no value`);
    if (isExclusive(slot.rules)) this.#strip('oneOf', path);
    const branches = shapes.map((shape) =>
      this.#shape(shape, path, shapes.length === 1 && !addNull ? description : undefined),
    );
    if (addNull) branches.push({ type: 'null' });
    const [only, another] = branches;
    return only && !another ? only : { anyOf: branches, ...(description && { description }) };
  }

  #shape(shape: Shape, path: Path, description: string | undefined): JsonObject {
    const name = this.#names.get(shape);
    if (name === undefined) return this.body(shape, path, description);
    if (!this.definitions.has(name)) {
      this.definitions.set(name, {});
      this.definitions.set(name, this.body(shape, path, undefined));
    }
    const reference = { $ref: `#/$defs/${name}` };
    // Providers refuse a reference that has siblings.
    return description ? { anyOf: [reference], description } : reference;
  }

  body(shape: Shape, path: Path, description: string | undefined): JsonObject {
    const wire: JsonObject = shape.type === 'any' ? {} : { type: shape.type };
    if (shape.type === 'any') this.#needsFreeForm(`${shown(path)} may be any value`);
    const demands: string[] = [];
    if (shape.values?.some((value) => this.#cannotSpell(value))) {
      this.#strip('enum', path);
      demands.push(`Must be one of ${shape.values.map((value) => JSON.stringify(value)).join(', ')}.`);
    } else if (shape.values) this.#writeValues(wire, shape.values, path);
    else if (shape.type === 'object') this.#writeObject(wire, shape, path);
    else if (shape.type === 'array') this.#writeList(wire, shape, path);

    for (const constraint of shape.constraints) {
      const { keyword, argument, demand } = constraint;
      const isSaid = isWorthSaying(constraint, shape);
      if (isSaid && !(keyword in wire) && this.dialect.keeps[keyword]?.(argument, shape))
        wire[keyword] = argument;
      else {
        this.#strip(keyword, path);
        if (isSaid) demands.push(`Must ${demand}.`);
      }
    }
    for (const rule of shape.rules) {
      for (const { keyword } of rule.conditions) this.#strip(keyword, path);
      if (rule.contains) this.#strip('contains', path);
      if (rule.propertyNames) this.#strip('propertyNames', path);
    }
    const text = [description ?? shape.rules.find((rule) => rule.description)?.description ?? [], demands]
      .flat()
      .join(' ');
    return text ? { ...wire, description: text } : wire;
  }

  #writeValues(wire: JsonObject, values: Json[], path: Path): void {
    if (wire.type === 'null') return;
    if (values.some((value) => typeof value === 'object'))
      this.#needsFreeForm(`${shown(path)} has a constant that is not a scalar`);
    wire.enum = values;
    this.census.enumValues += values.length;
    const characters = values.reduce<number>(
      (sum, value) => sum + (typeof value === 'string' ? value.length : 0),
      0,
    );
    this.census.nameCharacters += characters;
    if (this.dialect.limits.enumValues && values.length > 250 && characters > 15_000) {
      this.obstacles.add(`the enum at ${shown(path)} has more than 250 values and 15000 characters`);
    }
  }

  #writeObject(wire: JsonObject, shape: Shape, path: Path): void {
    const { census, dialect } = this;
    const properties: JsonObject = {};
    census.depth = Math.max(census.depth, path.length + 1);
    for (const [key, slot] of shape.properties) {
      const isOptional = !shape.required.has(key);
      if (isOptional && slot.shapes.length === 0) continue;
      if (this.#cannotSpell(key))
        this.obstacles.add(`the key of ${shown([...path, key])} has a quote or an escape`);
      const property = this.slot(
        slot,
        [...path, key],
        isOptional && !dialect.optionalProperties && !slot.isNullable,
      );
      setOwn(properties, key, property);
      census.properties++;
      census.nameCharacters += key.length;
      if (isOptional) census.optionalProperties++;
      if (property.anyOf) census.unionProperties++;
    }
    wire.properties = properties;
    wire.required = Object.keys(properties).filter(
      (key) => shape.required.has(key) || !dialect.optionalProperties,
    );
    wire.additionalProperties = false;
    if (shape.otherKeys !== 'map') return;
    this.#needsFreeForm(`${shown(path)} is a map`);
    const isPatterned = shape.rules.some((rule) => rule.patternProperties.length > 0);
    if (isPatterned) this.#strip('patternProperties', path);
    wire.additionalProperties = isPatterned || this.slot(shape.slotFor(), [...path, ANY_ITEM]);
  }

  #writeList(wire: JsonObject, shape: Shape, path: Path): void {
    const itemPath = [...path, ANY_ITEM];
    if (shape.prefixItems.length === 0) {
      wire.items = this.slot(shape.items, itemPath);
      return;
    }
    this.#strip('prefixItems', path);
    const slots = [...shape.prefixItems, shape.items].filter(({ shapes }) => shapes.length > 0);
    wire.items = {
      anyOf: slots.flatMap((slot) =>
        slot.shapes.map((each) => this.#shape(each, itemPath, slot.description)),
      ),
    };
  }

  #cannotSpell(literal: Json): boolean {
    return typeof literal === 'string' && this.dialect.notInLiterals?.test(literal) === true;
  }

  #needsFreeForm(reason: string): void {
    if (!this.dialect.freeForm) this.obstacles.add(reason);
  }

  #strip(keyword: string, path: Path): void {
    this.stripped.push({ path: shown(path), keyword });
  }
}

const shown = (path: Path): string => renderPath(path).replaceAll(`[${ANY_ITEM}]`, '[*]');

function isExclusive(rules: readonly Rule[]): boolean {
  return rules.some(
    ({ all, choices }) => isExclusive(all) || choices.some((c) => c.exclusive || isExclusive(c.branches)),
  );
}
