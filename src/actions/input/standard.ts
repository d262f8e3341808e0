/** An input as a Standard Schema, such as Zod's. */
import { messageOf } from '../../errors';
import { isRecord, type JsonSchema } from '../schemas/json-schema';
import { pathOf, type StandardSchema } from '../schemas/standard';
import { WANTS_DATE } from '../types/json';
import type { FrontEnd } from './front-end';
import { type Fields, hasMembers, inlined, membersOf } from './leaves';

interface ZodNode {
  readonly zodSchema: { readonly _zod: { readonly def: { readonly type: string } } };
  readonly jsonSchema: JsonSchema;
}

/** Left to itself, Zod gives up on a whole schema for one `z.date()` or `z.custom()`. */
const ZOD_OPTIONS = {
  unrepresentable: 'any',
  override({ zodSchema, jsonSchema }: ZodNode) {
    if (zodSchema._zod.def.type === 'date') Object.assign(jsonSchema, { type: 'string', [WANTS_DATE]: true });
  },
};

export function standardFrontEnd({ '~standard': standard }: StandardSchema, fields: Fields): FrontEnd {
  const leaves = membersOf(objectSchemaOf(standard), [], fields).map((leaf) => {
    const names = [...leaf.parents.map(({ name }) => name), leaf.spec.key];
    return { ...leaf, givenAt: names, shownAt: names };
  });
  return {
    leaves,
    async parse(plain) {
      const result = await standard.validate(plain);
      if (result.issues)
        return { issues: result.issues.map((issue) => ({ path: pathOf(issue), message: issue.message })) };
      const { value } = result;
      return { value, shown: isRecord(value) && !('toJSON' in value) ? value : { input: value } };
    },
  };
}

function objectSchemaOf({ vendor, jsonSchema }: StandardSchema['~standard']): JsonSchema {
  if (!jsonSchema)
    throw new Error(
      `its ${vendor} schema cannot list its fields. It needs Standard JSON Schema, which Zod has from 4.2`,
    );
  let schema: JsonSchema;
  try {
    const libraryOptions = vendor === 'zod' ? ZOD_OPTIONS : undefined;
    schema = inlined(jsonSchema.input({ target: 'draft-2020-12', libraryOptions }) as JsonSchema);
  } catch (error) {
    throw new Error(`its ${vendor} schema has no JSON form: ${messageOf(error)}`, { cause: error });
  }
  if (isRecord(schema.properties) && (hasMembers(schema) || !schema.additionalProperties)) return schema;
  throw new Error(
    'its `input` must describe one object with named fields. Declare an action for each case of a union',
  );
}
