import { DispatcherError, messageOf } from '../errors';
import type { Call, Caller, Mode } from './caller';
import { Interner } from './interner';
import type { Effect, Parameter, Problem, Signature } from './signature';
import { type ActionSpec, type Arguments, checkSpec } from './spec';
import { constantsOf } from './types/enum';

/** A call that is ready to run, or the constraints of an input class that it breaks. */
export type Binding = { readonly run: (call: Call) => unknown } | { readonly problems: readonly Problem[] };

/** An action as the registry holds it. */
export interface RegisteredAction extends Signature {
  readonly mode: Mode;
  /** Where it was declared, for messages: `Users.createUser`. */
  readonly origin: string;
  /** Set unless some `values` is a function. */
  readonly fixedSignature: Signature | undefined;
  signatureFor(call: Call): Promise<Signature>;
  bind(args: Arguments): Binding | Promise<Binding>;
}

export interface AuthorizeRequest {
  readonly action: string;
  readonly effect: Effect;
  readonly caller: Caller;
  /** Absent when the question is whether to offer the action at all. */
  readonly args?: Arguments;
}

/** Only `true` allows. Anything else denies, and so does throwing. */
export type Authorize = (request: AuthorizeRequest) => boolean | Promise<boolean>;

/** Enough for the tenants that are active at once. A miss only costs the engine its index of this action. */
const REMEMBERED_SIGNATURES = 64;

export function createAction(
  spec: ActionSpec,
  origin: string,
  bind: RegisteredAction['bind'],
): RegisteredAction {
  const parameters = checkSpec(spec, origin);
  const { name, description, examples = [], effect = 'write', mode = 'DEFAULT' } = spec;
  const declared: Signature = { name, description, examples, effect, parameters };
  const lookups = (spec.arguments ?? []).map(({ values }) =>
    typeof values === 'function' ? values : undefined,
  );
  const fixedSignature = lookups.some(Boolean) ? undefined : declared;
  const signatures = new Interner<Signature>(REMEMBERED_SIGNATURES);

  const lookUp = async (parameter: Parameter, index: number, call: Call): Promise<Parameter> => {
    const lookup = lookups[index];
    try {
      return lookup ? { ...parameter, constants: constantsOf(await lookup(call)) } : parameter;
    } catch (error) {
      const message = `${origin}: the values function of "${parameter.key}" failed: ${messageOf(error)}`;
      throw new DispatcherError('CHOICES_FAILED', message, { cause: error });
    }
  };
  const signatureFor = async (call: Call): Promise<Signature> => {
    if (fixedSignature) return fixedSignature;
    const current = await Promise.all(parameters.map((parameter, index) => lookUp(parameter, index, call)));
    const key = JSON.stringify(current.map(({ constants }) => constants));
    return signatures.intern(key, () => ({ ...declared, parameters: current }));
  };
  return { ...declared, mode, origin, fixedSignature, signatureFor, bind };
}
