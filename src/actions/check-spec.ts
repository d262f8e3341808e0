/** Specs also come from JavaScript and JSON, so nothing that their types promise is taken on trust. */
import { DispatcherError, messageOf } from '../errors';
import { didYouMean } from '../text/suggest';
import { MODES } from './caller';
import { constantsOf, isTextList } from './constants';
import { placeholdersOf } from './paths';
import { ARGUMENT_TYPES, type ArgumentType, EFFECTS, type Parameter, TEXT_FORMATS } from './signature';
import { type ActionSpec, type ArgumentSpec, isEnumSpec, type NumberSpec, type TextSpec } from './spec';

export const MAX_ARGUMENTS = 100;

const ACTION_FIELDS = ['name', 'description', 'arguments', 'examples', 'mode', 'effect'];
const ARGUMENT_FIELDS = ['key', 'description', 'type', 'optional'];
const FIELDS_BY_TYPE: Record<ArgumentType, readonly string[]> = {
  string: ['format', 'pattern', 'maxLength'],
  number: ['min', 'max'],
  integer: ['min', 'max'],
  boolean: [],
  date: [],
  enum: ['values'],
  'enum-set': ['values'],
  'enum-list': ['values'],
};

/** A name stands in comma lists and paths, and `__` begins the engines' own keys. */
const NAME = /^(?!__|-)[^\s\p{C},/]+(?:\/[^\s\p{C},/]+)*$/u;
const KEY = /^(?!__|-|toJSON$)[^\s\p{C},/={}]+$/u;

/** `origin` is where the user wrote it, such as `Users.createUser`. */
export function invalidDeclaration(origin: string, problem: string): DispatcherError {
  return new DispatcherError('INVALID_DECLARATION', `${origin}: ${problem}`);
}

/** Gives the spec's parameters. Those whose `values` is a function have no constants yet. */
export function checkSpec(spec: ActionSpec, origin: string): Parameter[] {
  try {
    checkAction(spec);
    const parameters = (spec.arguments ?? []).map(toParameter);
    const keys = parameters.map(({ key }) => key);
    const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
    expect(!repeated, `two arguments have the key "${repeated ?? ''}". Rename one`);
    const unbound = placeholdersOf(spec.name).find((key) => !keys.includes(key));
    expect(!unbound, `the path has {${unbound ?? ''}}, but no argument has that key. Declare one`);
    return parameters;
  } catch (error) {
    throw invalidDeclaration(origin, messageOf(error).replace(/(?<![.?])$/, '.'));
  }
}

function checkAction(spec: ActionSpec): void {
  expectFields(spec, ACTION_FIELDS, 'an action');
  expect(
    typeof spec.name === 'string' && NAME.test(spec.name),
    'the action needs a `name` such as "create-user", with no space or comma and no leading "-" or "__"',
  );
  expect(isFilled(spec.description), 'the action needs a `description`, which is what the model reads');
  expect(isTextList(spec.examples ?? []), '`examples` must be an array of sentences');
  expect(Array.isArray(spec.arguments ?? []), '`arguments` must be an array of argument specs');
  expect(
    (spec.arguments?.length ?? 0) <= MAX_ARGUMENTS,
    `an action takes at most ${MAX_ARGUMENTS} arguments`,
  );
  expectOneOf(spec.mode, MODES, '`mode`');
  expectOneOf(spec.effect, EFFECTS, '`effect`');
}

function toParameter(spec: ArgumentSpec, index: number): Parameter {
  const { key, description, type = 'string', optional = false } = { ...spec };
  expect(
    typeof key === 'string' && KEY.test(key),
    `argument ${index + 1} needs a \`key\` such as "name", with no space, comma or slash and no leading "-" or "__"`,
  );
  try {
    expectOneOf(type, ARGUMENT_TYPES, 'has a `type` that');
    expect(
      isEnumSpec(spec) || !spec.values,
      "has `values`, so it needs type: 'enum', 'enum-set' or 'enum-list'",
    );
    expectFields(spec, [...ARGUMENT_FIELDS, ...FIELDS_BY_TYPE[type]], `the type ${type}`, 'is wrong: ');
    expect(typeof description === 'string', 'needs a `description`, which is what the model reads');
    expect(typeof optional === 'boolean', 'needs true or false as `optional`');
    const isFixedEnum = isEnumSpec(spec) && typeof spec.values !== 'function';
    const constants = isFixedEnum ? constantsOf(spec.values) : [];
    expect(!isFixedEnum || constants.length > 0, 'needs at least one value in `values`');
    const rules = { ...textRules(spec as TextSpec), ...bounds(spec as NumberSpec) };
    return { key, description, type, optional, constants, ...rules };
  } catch (error) {
    throw new Error(`the argument "${key}" ${messageOf(error)}`, { cause: error });
  }
}

function textRules({ format, pattern, maxLength }: TextSpec): Partial<Parameter> {
  expectOneOf(format, TEXT_FORMATS, 'has a `format` that');
  expect(
    maxLength === undefined || (Number.isInteger(maxLength) && maxLength > 0),
    'needs a positive whole `maxLength`',
  );
  return {
    ...(format && { format }),
    ...(pattern && { pattern: anchored(pattern) }),
    ...(maxLength && { maxLength }),
  };
}

function anchored(pattern: RegExp | string): RegExp {
  try {
    const { source, flags } = new RegExp(pattern);
    // With `g` or `y`, each test would start where the last one ended.
    return new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, ''));
  } catch (error) {
    throw new Error(`has a bad \`pattern\`: ${messageOf(error)}`, { cause: error });
  }
}

function bounds({ min, max }: NumberSpec): Partial<Parameter> {
  expect(
    [min, max].every((bound) => bound === undefined || Number.isFinite(bound)),
    'needs numbers as `min` and `max`',
  );
  expect((min ?? -Infinity) <= (max ?? Infinity), 'has a `min` above its `max`');
  return { ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
}

/** A misspelt `effect` or `max` would otherwise remove a safeguard in silence. */
function expectFields(spec: object, fields: readonly string[], owner: string, lead = ''): void {
  const [unknown] =
    Object.entries({ ...spec }).find(([field, value]) => value !== undefined && !fields.includes(field)) ??
    [];
  if (unknown === undefined) return;
  throw new Error(
    `${lead}${owner} has no field \`${unknown}\`.${didYouMean(unknown, fields) || ` It has ${fields.join(', ')}`}`,
  );
}

function expectOneOf(value: unknown, allowed: readonly string[], subject: string): void {
  const isAllowed = value === undefined || allowed.includes(value as string);
  expect(isAllowed, `${subject} must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}`);
}

function expect(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

function isFilled(text: unknown): boolean {
  return typeof text === 'string' && text.trim() !== '';
}
