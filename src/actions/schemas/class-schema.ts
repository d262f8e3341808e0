import type { TypeMetadata } from 'class-transformer';

import type { Class } from '../declarations';
import { KEYWORDS } from './class-keywords';
import type { ClassLibraries } from './class-libraries';
import { type JsonSchema, SchemaProblem } from './json-schema';

type Decorator = ReturnType<ClassLibraries['constraints']['getTargetValidationMetadatas']>[number];

/** `Date` turns 30 February into March, so here the formats are more than a hint. */
export const DATE = {
  anyOf: ['date-time', 'date'].map((format) => ({ type: 'string', format, 'x-enforced': true })),
};
/** class-transformer skips, unseen, any key that names a member of `Map`. */
const MAP_KEYS = { not: { enum: Object.getOwnPropertyNames(Map.prototype) } };
const BUILT_INS = new Map<unknown, JsonSchema>([
  [String, { type: 'string' }],
  [Number, { type: 'number' }],
  [Boolean, { type: 'boolean' }],
  [Date, DATE],
]);

/** Writes the JSON Schema that a class's decorators describe. */
export function classSchema(root: Class, libraries: ClassLibraries): JsonSchema {
  const writer = new ClassWriter(libraries);
  return { ...writer.reference(root), $defs: Object.fromEntries(writer.definitions) };
}

/** The same for one of its properties. */
export function propertySchema(owner: Class, property: Property, libraries: ClassLibraries): JsonSchema {
  const writer = new ClassWriter(libraries);
  return { ...writer.property(owner, property), $defs: Object.fromEntries(writer.definitions) };
}

export interface Property {
  readonly name: string;
  readonly decorators: Decorator[];
  readonly isRequired: boolean;
}

/** The properties that class-validator checks or that are exposed, less those that class-transformer leaves out. */
export function propertiesOf(
  type: Class,
  { constraints, transforms, fromPlain }: ClassLibraries,
): Property[] {
  const all = constraints.getTargetValidationMetadatas(type, '', false, false);
  const exposed = transforms.getExposedProperties(type, fromPlain);
  const excluded = transforms.getExcludedProperties(type, fromPlain);
  return [...new Set([...all.map(({ propertyName }) => propertyName), ...exposed])]
    .filter((name) => !excluded.includes(name))
    .filter((name) => transforms.getStrategy(type) !== 'excludeAll' || exposed.includes(name))
    .map((name) => {
      const decorators = all.filter(({ propertyName }) => propertyName === name);
      return { name, decorators, isRequired: !decorators.some(isCondition) };
    });
}

class ClassWriter {
  readonly definitions = new Map<string, JsonSchema>();
  readonly #names = new Map<Class, string>();

  constructor(private readonly libraries: ClassLibraries) {}

  reference(type: Class): JsonSchema {
    let name = this.#names.get(type);
    if (name === undefined) {
      name = type.name.replace(/\W/g, '') || 'Type';
      if ([...this.#names.values()].includes(name)) name += String(this.#names.size);
      this.#names.set(type, name);
      this.definitions.set(name, this.#object(type));
    }
    return { $ref: `#/$defs/${name}` };
  }

  #object(type: Class): JsonSchema {
    const properties = propertiesOf(type, this.libraries);
    if (properties.length === 0)
      throw new SchemaProblem(type.name, 'The class has no properties with class-validator decorators');
    const keyOf = ({ name }: Property): string => wireName(type, name, this.libraries);
    return {
      type: 'object',
      properties: Object.fromEntries(properties.map((one) => [keyOf(one), this.property(type, one)])),
      required: properties.filter(({ isRequired }) => isRequired).map(keyOf),
    };
  }

  property(owner: Class, { name, decorators }: Property): JsonSchema {
    const { transforms, fromPlain } = this.libraries;
    const where = `${owner.name}.${name}`;
    const typed = transforms.findTypeMetadata(owner, name) as TypeMetadata | undefined;
    const declared = (Reflect as { getMetadata?: (...args: unknown[]) => unknown }).getMetadata?.(
      'design:type',
      owner.prototype,
      name,
    );
    const isTransformed = transforms.findTransformMetadatas(owner, name, fromPlain).length > 0;
    const isDate = declared === Date || decorators.some((decorator) => decorator.name === 'isDate');
    if (!typed && !isTransformed && (isDate || decorators.some(({ type }) => type === 'nestedValidation'))) {
      throw new SchemaProblem(
        where,
        `Add @Type(() => ${isDate ? 'Date' : 'TheNestedClass'}), so that an instance can be built`,
      );
    }

    // After @Transform or under @ValidateIf, a constraint may not apply to what the model writes.
    const typeOnly =
      isTransformed ||
      decorators.some((decorator) => isCondition(decorator) && decorator.name !== 'isOptional');
    const whole = keywordsOf(
      decorators.filter(({ each }) => !each),
      typeOnly,
    );
    const item = keywordsOf(
      decorators.filter(({ each }) => each),
      typeOnly,
    );
    const element = typed ? this.#typed(typed) : isDate ? DATE : undefined;
    if (declared === Map)
      return { type: 'object', propertyNames: MAP_KEYS, additionalProperties: { ...element, ...item } };
    if (
      whole.type === 'array' ||
      declared === Array ||
      declared === Set ||
      decorators.some(({ each }) => each)
    ) {
      return { ...whole, type: 'array', items: { ...element, ...item } };
    }
    return { ...(element ?? (!('enum' in whole || 'const' in whole) && BUILT_INS.get(declared))), ...whole };
  }

  #typed({ typeFunction, options: { discriminator } }: TypeMetadata): JsonSchema {
    if (discriminator) {
      const { property, subTypes } = discriminator;
      const tagged = (name: string): JsonSchema => ({
        properties: { [property]: { const: name } },
        required: [property],
      });
      return { anyOf: subTypes.map(({ name, value }) => ({ allOf: [tagged(name), this.reference(value)] })) };
    }
    const type = typeFunction() as Class;
    return type === Object ? {} : (BUILT_INS.get(type) ?? this.reference(type));
  }
}

const isCondition = ({ type }: Decorator): boolean => type === 'conditionalValidation';

function keywordsOf(decorators: Decorator[], typeOnly: boolean): JsonSchema {
  const parts = decorators.map(
    ({ name = '', constraints }) => KEYWORDS[name]?.(...((constraints as never[] | undefined) ?? [])) ?? {},
  );
  const merged = parts.reduce((all, part) => ({ ...all, ...part }), {});
  if (parts.some(({ type }) => type === 'integer')) merged.type = 'integer';
  return typeOnly
    ? Object.fromEntries(
        Object.entries(merged).filter(([keyword]) => keyword === 'type' || keyword === 'enum'),
      )
    : merged;
}

/** The key that the model writes, which `@Expose({ name })` can change. */
export function wireName(type: Class, property: string, { transforms }: ClassLibraries): string {
  const exposure = transforms.findExposeMetadata(type, property) as
    ReturnType<typeof transforms.findExposeMetadata> | undefined;
  return exposure?.options.name ?? property;
}
