import { type BaseSpec, invalid, type TypeDefinition, valid } from './definition';

export interface BooleanSpec extends BaseSpec {
  readonly type: 'boolean';
  readonly values?: never;
  readonly many?: never;
}

const WORDS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

export const boolean: TypeDefinition<unknown, boolean> = {
  noun: 'yes or no',
  reading: 'flag',
  control: 'yes-no',
  takenAs: ['Boolean'],
  fields: [],
  parse: (text) => valid(WORDS.get(text.toLowerCase()) ?? text),
  check: (value) => (typeof value === 'boolean' ? valid(value) : invalid('must be true or false')),
  schema: () => ({ shape: { type: 'boolean' } }),
};
