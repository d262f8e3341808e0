import { DispatcherError, messageOf } from '../errors';
import { remembered } from '../remembered';
import type { Call, Caller, Mode } from './caller';
import type { Example } from './examples';
import { buildInput, type Unfit, type Values } from './input';
import { Interner } from './interner';
import { copyOf } from './shown';
import type { Effect, Parameter, Signature } from './signature';
import { type ActionSpec, type Arguments, checkSpec } from './spec';
import { constantsOf } from './types/enum';
import type { Lookup, TextSpec } from './types/text';

/** A call that is ready to run, with all that the method will get. */
export interface Binding extends Values {
  readonly run: (call: Call) => unknown;
}

/** Calls the method with the plain arguments, by key, and the built input. */
export type Invoke = (args: Arguments, input: unknown, call: Call) => unknown;

/** An action as the registry holds it. */
export interface RegisteredAction extends Signature {
  readonly mode: Mode;
  readonly approval: ActionSpec['approval'];
  /** Those of its examples that have their values marked. */
  readonly marked: readonly Example[];
  /** Where it was declared, for messages: `Users.createUser`. */
  readonly origin: string;
  /** Without the choices that a `values` function gives. */
  readonly declared: Signature;
  /** Set unless some `values` is a function. */
  readonly fixedSignature: Signature | undefined;
  signatureFor(call: Call): Promise<Signature>;
  readonly lookups: ReadonlyMap<string, Lookup>;
  /** The method may get other values than were stated, through an input or a lookup. */
  readonly derivesValues: boolean;
  bind(signature: Signature, values: Values): Promise<Binding | Unfit>;
}

export interface AuthorizeRequest {
  readonly action: string;
  readonly effect: Effect;
  readonly caller: Caller;
  /** Absent when the question is whether to offer the action at all. */
  readonly args?: Arguments;
  /** `approval` where the caller is approving someone else's call. Confirming or amending is a `request`. */
  readonly stage: 'request' | 'approval';
  /** With `approval`: who asked. */
  readonly requestedBy?: string;
}

/** Only `true` allows. Anything else denies, and so does throwing. */
export type Authorize = (request: AuthorizeRequest) => boolean | Promise<boolean>;

/** Enough for the tenants that are active at once. A miss only costs the engine its index of this action. */
const REMEMBERED_SIGNATURES = 64;

export function createAction(spec: ActionSpec, origin: string, invoke: Invoke): RegisteredAction {
  const { parameters, specs, input } = checkSpec(spec, origin);
  const { name, description, effect = 'write', mode = 'DEFAULT', approval } = spec;
  const examples = (spec.examples ?? []).map((example) =>
    typeof example === 'string' ? example : example.input,
  );
  const declared: Signature = { name, description, examples, effect, parameters };
  const sources = specs.map(({ values }) => (typeof values === 'function' ? values : undefined));
  const fixedSignature = sources.some(Boolean) ? undefined : declared;
  const signatures = new Interner<Signature>(REMEMBERED_SIGNATURES);

  const withChoices = async (parameter: Parameter, index: number, call: Call): Promise<Parameter> => {
    const source = sources[index];
    try {
      return source ? { ...parameter, constants: constantsOf(await source(call)) } : parameter;
    } catch (error) {
      const message = `${origin}: the values function of "${parameter.key}" failed: ${messageOf(error)}`;
      throw new DispatcherError('CHOICES_FAILED', message, { cause: error });
    }
  };
  const signatureFor = async (call: Call): Promise<Signature> => {
    if (fixedSignature) return fixedSignature;
    const current = await Promise.all(
      parameters.map((parameter, index) => withChoices(parameter, index, call)),
    );
    const key = JSON.stringify(current.map(({ constants }) => constants));
    return signatures.intern(key, () => ({ ...declared, parameters: current }));
  };

  const plainKeys = (spec.arguments ?? []).map(({ key }) => key);
  const plainOf = <T>(all: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(Object.entries(all).filter(([key]) => plainKeys.includes(key)));
  const bind: RegisteredAction['bind'] = async (signature, values) => {
    const built = input && (await buildInput(input, signature.parameters, values));
    if (built && 'problems' in built) return built;
    const plain = plainOf(values.typed) as Arguments;
    return {
      typed: beside(plain, built?.typed),
      json: beside(plainOf(values.json), built?.json),
      run: (call) => invoke(copyOf(plain), built?.value, call),
    };
  };
  const lookups = new Map(
    parameters.flatMap(({ key, lookup }, index) =>
      lookup ? [[key, (specs[index] as TextSpec).lookup as Lookup] as const] : [],
    ),
  );
  const derivesValues = input !== undefined || lookups.size > 0;
  return {
    ...declared,
    mode,
    approval,
    marked: (spec.examples ?? []).filter((example) => typeof example !== 'string'),
    origin,
    declared,
    fixedSignature,
    signatureFor,
    lookups,
    derivesValues,
    bind,
  };
}

/** The same action, as `change` makes it look to engines. They index a signature by its identity, so each has one copy. */
export function withSignatures(
  action: RegisteredAction,
  change: (signature: Signature) => Signature,
): RegisteredAction {
  const changed = remembered(change);
  const declared = changed(action.declared);
  return {
    ...action,
    ...declared,
    declared,
    fixedSignature: action.fixedSignature && declared,
    signatureFor: async (call) => changed(await action.signatureFor(call)),
  };
}

/** A transform may give the input a field that has a plain argument's key, and both must be shown. */
function beside<T>(
  plain: Readonly<Record<string, T>>,
  input: Readonly<Record<string, T>> = {},
): Record<string, T> {
  const fields = Object.entries(input).map(
    ([key, value]) => [Object.hasOwn(plain, key) ? `input.${key}` : key, value] as const,
  );
  return { ...plain, ...Object.fromEntries(fields) };
}
