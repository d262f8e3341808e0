import { SchemaProblem } from '../../../actions/schemas/json-schema';
import { type Json, sameJson } from '../json';
import { MAX_VARIANTS } from '../limits';
import { FoldedIndex } from './folding';
import { type Constraint, hasType, type JsonType, type Rule, typeOf } from './rule';

/*
 * Rules say exactly what is valid. Slots and shapes are the same rules multiplied out into plain alternatives,
 * which is the view that alignment, streaming, prompts and wire schemas need. They unfold on demand, so that
 * recursive schemas stay finite.
 */

/** A place in a document, and every rule that applies there. */
export class Slot {
  #shapes: Shape[] | undefined;

  constructor(
    readonly rules: readonly Rule[],
    private readonly space: ShapeSpace,
  ) {}

  /** The alternatives. None means that nothing is allowed here. */
  get shapes(): readonly Shape[] {
    return (this.#shapes ??= [...new Set(expand(this.rules).flatMap((rules) => this.space.shapes(rules)))]);
  }

  get description(): string | undefined {
    return this.rules.flatMap((rule) => [rule, ...rule.all]).find((rule) => rule.description)?.description;
  }

  get isNullable(): boolean {
    return this.shapes.some(({ type }) => type === 'null' || type === 'any');
  }
}

/** One alternative: a single type, with everything that is known about it. */
export class Shape {
  readonly values: Json[] | undefined;
  readonly constraints: Constraint[];
  readonly properties = new Map<string, Slot>();
  readonly required: Set<string>;
  /** `map` when undeclared keys are data, `unspecified` when the schema says nothing about them. */
  readonly otherKeys: 'forbidden' | 'unspecified' | 'map';
  readonly prefixItems: Slot[];
  readonly items: Slot;
  readonly keyIndex: FoldedIndex;
  readonly valueIndex: FoldedIndex;
  #tags: Map<string, Json> | undefined;
  #undeclared: Slot | undefined;

  constructor(
    readonly type: JsonType | 'any',
    readonly rules: readonly Rule[],
    private readonly space: ShapeSpace,
  ) {
    this.values = commonValues(rules)?.filter((value) => type === 'any' || hasType(value, type));
    const kind = type === 'integer' ? 'number' : type;
    this.constraints = rules
      .flatMap((rule) => rule.constraints)
      .filter((c) => kind === 'any' || c.appliesTo === kind);

    this.required = new Set(rules.flatMap((rule) => rule.required));
    for (const key of [...rules.flatMap((rule) => [...(rule.properties?.keys() ?? [])]), ...this.required]) {
      this.properties.set(key, this.slotFor(key));
    }
    const others = rules.flatMap((rule) => rule.additionalProperties ?? []);
    if (rules.some((rule) => rule.patternProperties.length > 0)) this.otherKeys = 'map';
    else if (others.some((rule) => rule.types?.length === 0)) this.otherKeys = 'forbidden';
    else this.otherKeys = others.length > 0 || this.properties.size === 0 ? 'map' : 'unspecified';

    const itemAt = (index: number): Slot =>
      space.slot(rules.flatMap((r) => r.prefixItems[index] ?? r.items ?? []));
    const length = Math.max(0, ...rules.map((rule) => rule.prefixItems.length));
    this.prefixItems = Array.from({ length }, (_, index) => itemAt(index));
    this.items = itemAt(length);

    this.keyIndex = new FoldedIndex(this.properties.keys());
    this.valueIndex = new FoldedIndex(this.values?.filter((value) => typeof value === 'string') ?? []);
  }

  /** The properties that can have only one value, and so tell this shape from its siblings. */
  get tags(): ReadonlyMap<string, Json> {
    return (this.#tags ??= new Map(
      [...this.properties].flatMap(([key, { shapes }]) => {
        const values = shapes.length === 1 ? shapes[0]?.values : undefined;
        return values?.length === 1 ? [[key, values[0] as Json] as const] : [];
      }),
    ));
  }

  /** The slot of any key, declared or not. Without a key, the slot of a map's values. */
  slotFor(key?: string): Slot {
    // A map may have thousands of keys, and without patterns they all share one slot.
    const isPlain =
      key !== undefined &&
      this.rules.every(
        ({ properties, patternProperties }) => patternProperties.length === 0 && !properties?.has(key),
      );
    return isPlain ? (this.#undeclared ??= this.#findSlot(key)) : this.#findSlot(key);
  }

  #findSlot(key: string | undefined): Slot {
    return this.space.slot(
      this.rules.flatMap(({ properties, patternProperties, additionalProperties }) => {
        if (key === undefined) return patternProperties[0]?.[1] ?? additionalProperties ?? [];
        const patterned = patternProperties.filter(([pattern]) => pattern.test(key)).map(([, rule]) => rule);
        const declared = [properties?.get(key) ?? [], patterned].flat();
        return declared.length > 0 ? declared : (additionalProperties ?? []);
      }),
    );
  }

  slotAt(index: number): Slot {
    return index < this.prefixItems.length ? (this.prefixItems[index] as Slot) : this.items;
  }

  /** Whether a key names a declared property, however it is cased. */
  knows(key: string): boolean {
    return this.properties.has(key) || this.keyIndex.find(key).length > 0;
  }
}

/** Gives the same slot or shape for the same rules, which is how recursion is recognised. */
export class ShapeSpace {
  readonly #slots = new Map<string, Slot>();
  readonly #shapes = new Map<string, Shape[]>();

  slot(rules: readonly Rule[]): Slot {
    return intern(this.#slots, rules, (distinct) => new Slot(distinct, this));
  }

  shapes(rules: readonly Rule[]): Shape[] {
    return intern(this.#shapes, rules.filter(saysSomething), (distinct) =>
      typesOf(distinct)
        .map((type) => new Shape(type, distinct, this))
        .filter(({ values }) => values?.length !== 0),
    );
  }
}

function intern<T>(known: Map<string, T>, rules: readonly Rule[], create: (distinct: Rule[]) => T): T {
  const distinct = [...new Set(rules)];
  const key = distinct
    .map(({ id }) => id)
    .sort()
    .join();
  const value = known.get(key) ?? create(distinct);
  known.set(key, value);
  return value;
}

/** Multiplies unions out: each result is a list of rules that hold together. */
function expand(rules: readonly Rule[]): Rule[][] {
  let alternatives: Rule[][] = [[]];
  for (const rule of rules) {
    const choices = rule.choices.map(({ branches }) => branches.flatMap((branch) => expand([branch])));
    for (const factor of [[[rule]], expand(rule.all), ...choices]) {
      if (alternatives.length * factor.length > MAX_VARIANTS) {
        throw new SchemaProblem(rule.pointer, `The unions here have more than ${MAX_VARIANTS} combinations`);
      }
      alternatives = alternatives.flatMap((left) => factor.map((right) => [...new Set([...left, ...right])]));
    }
  }
  return alternatives;
}

const describesObject = (rule: Rule): boolean =>
  Boolean(rule.properties ?? rule.additionalProperties) ||
  rule.required.length + rule.patternProperties.length > 0;
const describesList = (rule: Rule): boolean => rule.items !== undefined || rule.prefixItems.length > 0;

/** False for a rule that only refers to others. */
function saysSomething(rule: Rule): boolean {
  const demands =
    rule.types ??
    rule.values ??
    rule.propertyNames ??
    rule.contains ??
    rule.constraints[0] ??
    rule.conditions[0];
  return demands !== undefined || describesObject(rule) || describesList(rule);
}

function commonValues(rules: readonly Rule[]): Json[] | undefined {
  const [first, ...others] = rules.flatMap(({ values }) => (values ? [values] : []));
  return first?.filter((value) => others.every((list) => list.some((other) => sameJson(value, other))));
}

function typesOf(rules: readonly Rule[]): (JsonType | 'any')[] {
  const lists = rules.flatMap(({ types }) => (types ? [types] : []));
  const values = commonValues(rules);
  if (lists.length === 0 && !values) {
    return [rules.some(describesObject) ? 'object' : rules.some(describesList) ? 'array' : 'any'];
  }
  const allows = (list: JsonType[], type: JsonType): boolean =>
    list.includes(type) || (type === 'integer' && list.includes('number'));
  const named = new Set(lists.length > 0 ? lists.flat() : values?.map(typeOf));
  const types = [...named].filter((type) => lists.every((list) => allows(list, type)));
  return types.includes('number') ? types.filter((type) => type !== 'integer') : types;
}
