/** Specs also come from JavaScript and JSON, so nothing that their types promise is taken on trust. */
import { DispatcherError, messageOf } from '../errors';
import { didYouMean } from '../text/suggest';
import { ANSWER_FORMS, type ApprovalAnswer, type ApprovalRule, isApprovalAnswer } from './approval';
import { type Mode, MODES } from './caller';
import { checkExamples, type Example } from './examples';
import { frontEndOf, type InputSource } from './input';
import type { FrontEnd } from './input/front-end';
import { type Fields, keyOf, type Leaf } from './input/leaves';
import { placeholdersOf } from './paths';
import { type Effect, EFFECTS } from './signature';
import { type ArgumentSpec, type ArgumentType, type Parameter, TYPES, type ValueByType } from './types';
import { expect, expectFlag, expectOneOf, type ListSpec } from './types/definition';

export interface ActionSpec<
  Arguments extends readonly ArgumentSpec[] = readonly ArgumentSpec[],
  Input extends InputSource | undefined = InputSource | undefined,
> {
  readonly name: string;
  /** The model reads this: say what the action does and, where a neighbour is close, what it does not. */
  readonly description: string;
  readonly arguments?: Arguments;
  /** A class or a Standard Schema whose fields are arguments too. The method takes it as one more parameter. */
  readonly input?: Input;
  /** What the input cannot say of its fields, by key: `{ customerId: { lookup }, 'parcel.weight': { unit: 'kg' } }`. */
  readonly fields?: Fields;
  /** Sentences that ask for this action. One with its values marked, `{ input, arguments }`, is read as taught. */
  readonly examples?: readonly (string | Example<Arguments, Input>)[];
  /** Default: `DEFAULT`, which serves every caller. */
  readonly mode?: Mode;
  /** Default: `write`. A `destructive` action always waits for confirmation. */
  readonly effect?: Effect;
  /** Who has to agree: `({ args }) => args.amount > 100 && { by: 'managers' }`. It only ever adds a hold. */
  readonly approval?: ApprovalRule | ApprovalAnswer;
}

/** An argument as a method receives it. */
export type ArgumentValue = ValueByType[ArgumentType];
export type Arguments = Readonly<Record<string, ArgumentValue>>;

const MAX_ARGUMENTS = 100;

const ACTION_FIELDS = [
  'name',
  'description',
  'arguments',
  'input',
  'fields',
  'examples',
  'mode',
  'effect',
  'approval',
];
const ARGUMENT_FIELDS = ['key', 'description', 'type', 'optional'];
/** JSON would reach a method unchecked, so only an input's schema can ask for it. */
const DECLARABLE_TYPES = Object.keys(TYPES).filter((type) => type !== 'json');

/** A name stands in comma lists and paths, and `__` begins the engines' own keys. */
const NAME = /^(?!__|-)[^\s\p{C},/]+(?:\/[^\s\p{C},/]+)*$/u;
const KEY = /^(?!__|-|toJSON$)[^\s\p{C},/={}]+$/u;

/** `origin` is where the user wrote it, such as `Users.createUser`. */
export function invalidDeclaration(origin: string, problem: string): DispatcherError {
  return new DispatcherError('INVALID_DECLARATION', `${origin}: ${problem}`);
}

export interface Declaration {
  /** Those whose `values` is a function have no constants yet. */
  readonly parameters: readonly Parameter[];
  /** The spec of each parameter. */
  readonly specs: readonly ArgumentSpec[];
  readonly input?: FrontEnd;
}

export function checkSpec(spec: ActionSpec, origin: string): Declaration {
  try {
    checkAction(spec);
    const input = spec.input === undefined ? undefined : frontEndOf(spec.input, spec.fields);
    const [plain, leaves] = [spec.arguments ?? [], input?.leaves ?? []];
    expect(
      plain.length + leaves.length <= MAX_ARGUMENTS,
      `an action takes at most ${MAX_ARGUMENTS} arguments`,
    );
    const parameters = [...plain.map(toParameter), ...leaves.map(leafParameter)];
    const keys = parameters.map(({ key }) => key);
    const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
    expect(!repeated, `two arguments have the key "${repeated ?? ''}". Rename one`);
    const unbound = placeholdersOf(spec.name).find((key) => !keys.includes(key));
    expect(!unbound, `the path has {${unbound ?? ''}}, but no argument has that key. Declare one`);
    return { parameters, specs: [...plain, ...leaves.map((leaf) => leaf.spec)], input };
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
  const isDescribed = typeof spec.description === 'string' && spec.description.trim() !== '';
  expect(isDescribed, 'the action needs a `description`, which is what the model reads');
  checkExamples(spec.examples ?? []);
  expect(Array.isArray(spec.arguments ?? []), '`arguments` must be an array of argument specs');
  expect(!spec.fields || spec.input !== undefined, '`fields` describes an `input`, and there is none');
  expectOneOf(spec.mode, MODES, '`mode`');
  expectOneOf(spec.effect, EFFECTS, '`effect`');
  const { approval = false } = spec;
  expect(
    typeof approval === 'function' || isApprovalAnswer(approval),
    `\`approval\` must be ${ANSWER_FORMS}, or a function that gives one`,
  );
}

function toParameter(spec: ArgumentSpec, index: number): Parameter {
  const { key, description, type = 'string', optional = false } = { ...spec };
  expect(
    typeof key === 'string' && KEY.test(key),
    `argument ${index + 1} needs a \`key\` such as "name", with no space, comma or slash and no leading "-" or "__"`,
  );
  try {
    expectOneOf(type, DECLARABLE_TYPES, 'has a `type` that');
    const definition = TYPES[type];
    expect(
      definition.fields.includes('values') || !spec.values,
      "has `values`, so it needs type: 'enum', 'enum-set' or 'enum-list'",
    );
    expectFields(spec, [...ARGUMENT_FIELDS, ...definition.fields], `the type ${type}`, 'is wrong: ');
    expect(typeof description === 'string', 'needs a `description`, which is what the model reads');
    const { many } = spec as ListSpec;
    expectFlag(optional, 'optional');
    expectFlag(many, 'many');
    const rules = Object.entries(definition.declare?.(spec) ?? {}).filter(([, rule]) => rule !== undefined);
    return {
      key,
      description,
      type,
      optional,
      ...(many && { many }),
      constants: [],
      ...Object.fromEntries(rules),
    };
  } catch (error) {
    throw new Error(`the argument "${key}" ${messageOf(error)}`, { cause: error });
  }
}

function leafParameter(leaf: Leaf, index: number): Parameter {
  const { spec, parents, schema, nullable, isJson } = leaf;
  const unfit = [...parents.map(({ name }) => name), spec.key].find((name) => !KEY.test(name));
  expect(unfit === undefined, `its input has the field ${JSON.stringify(unfit)}, which cannot be a key`);
  const parameter = toParameter({ ...spec, key: keyOf(leaf) }, index);
  const { description, optional } = parameter;
  return {
    ...parameter,
    ...(isJson && { type: 'json' }),
    optional: optional || nullable === true || parents.some((parent) => parent.optional),
    ...(parents.length > 0 && {
      path: [...parents, { name: spec.key, description, optional: optional || nullable === true }],
    }),
    ...(leaf.isDerived && { schema }),
    ...(nullable && { nullable }),
  };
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
