/** A method's one parameter, as a class whose properties carry `@Argument` and class-validator constraints. */
import type { ValidationError } from 'class-validator';

import { requireOptional } from '../config/optional-dependency';
import { type Class, decoratedMembers } from './declarations';
import type { Problem } from './signature';
import type { Arguments } from './spec';
import type { ArgumentSpec } from './types';

export interface Field {
  readonly property: string;
  readonly spec: ArgumentSpec;
}

export function fieldsOf(type: unknown): Field[] {
  if (typeof type !== 'function') return [];
  return [...decoratedMembers((type.prototype as object | undefined) ?? null)].flatMap(([name, member]) =>
    member.properties.map((spec) => ({ property: String(name), spec })),
  );
}

export async function buildInput(
  type: Class,
  fields: readonly Field[],
  args: Arguments,
): Promise<{ input: object; problems: Problem[] }> {
  const [{ plainToInstance }, { validate, getMetadataStorage }] = requireOptional(
    'class-transformer class-validator',
    `The input class ${type.name}`,
    () =>
      [
        require('class-transformer') as typeof import('class-transformer'),
        require('class-validator') as typeof import('class-validator'),
      ] as const,
  );
  const stated = fields.filter(({ spec }) => Object.hasOwn(args, spec.key));
  const plain = Object.fromEntries(stated.map(({ property, spec }) => [property, args[spec.key]]));
  const input = plainToInstance(type as new () => Record<string, unknown>, plain, {
    enableImplicitConversion: false,
  });
  for (const { property, spec } of stated) {
    // class-transformer turns a Set into an array.
    const value = input[property];
    if (spec.type === 'enum-set' && Array.isArray(value)) input[property] = new Set(value);
  }

  // `optional: true` needs no @IsOptional beside it, but @ValidateIf and @IsDefined still have their say.
  const insisted = getMetadataStorage()
    .getTargetValidationMetadatas(type, '', true, false)
    .filter((rule) => rule.type === 'conditionalValidation' || rule.type === 'isDefined')
    .map((rule) => rule.propertyName);
  const fieldOf = (error: ValidationError): Field | undefined =>
    fields.find(({ property }) => property === error.property);
  const isExcused = (error: ValidationError): boolean =>
    error.value === undefined && fieldOf(error)?.spec.optional === true && !insisted.includes(error.property);

  const errors = await validate(input, { forbidUnknownValues: false });
  const problems = errors
    .filter((error) => !isExcused(error))
    .map((error) => {
      const key = fieldOf(error)?.spec.key ?? error.property;
      const broken = Object.values(error.constraints ?? {}).join('; ');
      return { key, message: `Parameter '${key}' is not valid: ${broken}.` };
    });
  return { input, problems };
}
