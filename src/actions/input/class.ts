/** An input as a class. Its properties with `@Argument` are its arguments, or else all that class-validator checks. */
import 'reflect-metadata';

import type { TypeMetadata } from 'class-transformer';
import type { ValidationError } from 'class-validator';

import { type Class, decoratedMembers } from '../declarations';
import { setAt, valueAt } from '../nesting';
import { classLibraries } from '../schemas/class-libraries';
import { DATE, propertiesOf, type Property, propertySchema, wireName } from '../schemas/class-schema';
import { isRecord, type JsonSchema } from '../schemas/json-schema';
import type { ArgumentSpec } from '../types';
import type { Step } from '../types/definition';
import { WANTS_DATE } from '../types/json';
import type { FrontEnd, Issue, PlacedLeaf } from './front-end';
import { fieldOf, type Fields, inlined, keyOf, leavesOf } from './leaves';

export interface Field {
  readonly property: string;
  readonly spec: ArgumentSpec;
}

interface ClassLeaf extends PlacedLeaf {
  /** Its place in the instance. */
  readonly properties: readonly string[];
  readonly owner: Class;
}

/** A class within the input, and the way to it. */
interface Place {
  readonly classes: readonly Class[];
  readonly parents: readonly Step[];
  readonly properties: readonly string[];
  readonly givenAt: readonly string[];
}

const NOT_NESTED: readonly unknown[] = [Array, Set, Map, Date, String, Number, Boolean, Object];

export function fieldsOf(type: unknown): Field[] {
  if (typeof type !== 'function') return [];
  return [...decoratedMembers((type.prototype as object | undefined) ?? null)].flatMap(([name, member]) =>
    member.properties.map((spec) => ({ property: String(name), spec })),
  );
}

export function classFrontEnd(type: Class, fields: Fields): FrontEnd {
  const leaves = leavesOfClass(type, { classes: [], parents: [], properties: [], givenAt: [] }, fields);
  if (leaves.length === 0)
    throw new Error(
      `its input class ${type.name} has no property with @Argument or a class-validator decorator. Add one`,
    );
  const { instantiate, validate, transforms, fromPlain } = classLibraries();
  const keys = new Map(
    leaves.map(({ properties, shownAt }) => [properties[0] as string, shownAt[0] as string]),
  );
  // A property that a transform works out is no argument, but the method gets it all the same.
  for (const { name } of propertiesOf(type, classLibraries())) {
    if (!keys.has(name) && transforms.findTransformMetadatas(type, name, fromPlain).length > 0)
      keys.set(name, name);
  }
  return {
    leaves,
    async parse(plain) {
      const value = instantiate(type as new () => Record<string, unknown>, plain, {
        enableImplicitConversion: false,
      });
      for (const { spec, properties } of leaves) {
        // class-transformer turns a Set into an array.
        const members = valueAt(value, properties);
        if (spec.type === 'enum-set' && Array.isArray(members)) setAt(value, properties, new Set(members));
      }
      const issues = (await validate(value)).flatMap((error) => issuesOf(error, [], leaves));
      if (issues.length > 0) return { issues };
      return { value, shown: Object.fromEntries([...keys].map(([property, key]) => [key, value[property]])) };
    },
  };
}

function leavesOfClass(owner: Class, place: Place, fields: Fields): ClassLeaf[] {
  const libraries = classLibraries();
  const declared = fieldsOf(owner);
  const { parents } = place;
  const wayTo = (name: string): Pick<Place, 'properties' | 'givenAt'> => ({
    properties: [...place.properties, name],
    givenAt: [...place.givenAt, wireName(owner, name, libraries)],
  });
  const placed = (name: string, leaf: Omit<PlacedLeaf, 'givenAt' | 'shownAt'>): ClassLeaf => {
    const way = wayTo(name);
    return {
      ...leaf,
      ...way,
      owner,
      shownAt: [parents[0]?.name ?? leaf.spec.key, ...way.properties.slice(1)],
    };
  };
  const others = propertiesOf(owner, libraries).filter(
    ({ name }) => !declared.some(({ property }) => property === name),
  );
  const defaults = others.length > 0 ? new (owner as new () => Record<string, unknown>)() : {};

  const derived = others.flatMap((property) => {
    const { name } = property;
    const key = wireName(owner, name, libraries);
    const optional = !property.isRequired || defaults[name] !== undefined;
    const description = descriptionOf(owner, name);
    const inner = nestedClass(owner, property);
    // Beside @Argument, a property without it is not the caller's to set, unless no call could do without it.
    if (declared.length > 0 && !(inner && (!optional || fieldsOf(inner).length > 0))) return [];

    const classes = [...place.classes, owner];
    if (inner && !classes.includes(inner) && !fieldOf(fields, keyOf({ parents, spec: { key } })).type)
      return leavesOfClass(
        inner,
        { ...wayTo(name), classes, parents: [...parents, { name: key, optional, description }] },
        fields,
      );
    const { properties, ...schema } = schemaOf(owner, property);
    const leaves = leavesOf(key, { ...schema, description }, optional, parents, fields);
    return leaves.map((leaf) =>
      placed(name, { ...leaf, schema: { ...leaf.schema, ...(properties && { properties }) } }),
    );
  });
  const own = declared.map(({ property, spec }) => {
    const field = fieldOf(fields, keyOf({ parents, spec }));
    return placed(property, { parents, spec: { ...spec, ...field } as ArgumentSpec });
  });
  return [...own, ...derived];
}

/** The class of a property that holds one instance of it. */
function nestedClass(owner: Class, { name, decorators }: Property): Class | undefined {
  const typed = classLibraries().transforms.findTypeMetadata(owner, name) as TypeMetadata | undefined;
  const isSeveral = decorators.some(({ each, name: rule = '' }) => each || /^(?:isArray|array)/.test(rule));
  if (!typed || isSeveral || typed.options.discriminator) return undefined;
  const inner = typed.typeFunction() as Class;
  const reflected: unknown = Reflect.getMetadata('design:type', owner.prototype as object, name);
  return NOT_NESTED.includes(inner) || NOT_NESTED.slice(0, 3).includes(reflected) ? undefined : inner;
}

function schemaOf(owner: Class, property: Property): JsonSchema {
  const isDateText = property.decorators.some(({ name }) => name === 'isDateString' || name === 'isIso8601');
  const text = JSON.stringify(propertySchema(owner, property, classLibraries()), (_key, part: unknown) => {
    if (!isRecord(part)) return part;
    if (part.anyOf === DATE.anyOf) return { type: 'string', [WANTS_DATE]: true };
    return isDateText && part.type === 'string' ? { type: 'string', format: 'date' } : part;
  });
  return inlined(JSON.parse(text) as JsonSchema);
}

/** From @nestjs/swagger's `@ApiProperty`, the one place where a DTO commonly has it. */
function descriptionOf(owner: Class, name: string): string {
  const options: unknown = Reflect.getMetadata('swagger/apiModelProperties', owner.prototype as object, name);
  return isRecord(options) && typeof options.description === 'string' ? options.description : '';
}

function issuesOf(error: ValidationError, above: readonly string[], leaves: readonly ClassLeaf[]): Issue[] {
  const properties = [...above, error.property];
  const leaf = leaves.find((one) => one.properties.every((name, index) => name === properties[index]));
  if (leaf && error.value === undefined && leaf.properties.length === properties.length && isExcused(leaf))
    return [];
  const path = leaf ? [...leaf.givenAt, ...properties.slice(leaf.properties.length)] : properties;
  return [
    ...Object.values(error.constraints ?? {}).map((message) => ({ path, message })),
    ...(error.children ?? []).flatMap((child) => issuesOf(child, properties, leaves)),
  ];
}

/** `optional: true` needs no @IsOptional beside it, but @ValidateIf and @IsDefined still have their say. */
function isExcused({ spec, owner, properties }: ClassLeaf): boolean {
  const rules = classLibraries().constraints.getTargetValidationMetadatas(owner, '', true, false);
  const insists = rules.some(
    ({ type, propertyName }) =>
      propertyName === properties.at(-1) && ['conditionalValidation', 'isDefined'].includes(type),
  );
  return spec.optional === true && !insists;
}
