/** values → their checks → lookups → the input's defaults, transforms and constraints → something that can run */
import type { RegisteredAction } from '../actions/action';
import type { Call } from '../actions/caller';
import { findRecords } from '../actions/lookup';
import { nested } from '../actions/nesting';
import { toShown } from '../actions/shown';
import type { JsonArguments, Signature } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import { toTyped, type Unchecked, validateArguments } from '../actions/values';
import type { ValueContext } from '../config/settings';
import { badArguments, unresolved } from './refusals';
import type { Refusal } from './results';

interface Validated {
  readonly signature: Signature;
  /** What the method will get. In a call that cannot run, the values that are valid. */
  readonly shown: Arguments;
  /** The same as JSON. */
  readonly json: JsonArguments;
  /** The valid values by key, before any lookup or transform. Absent where the action has neither. */
  readonly stated?: JsonArguments;
}

export interface Runnable extends Validated {
  readonly refusal?: undefined;
  readonly run: (call: Call) => unknown;
}

export type Prepared = Runnable | (Validated & { readonly refusal: Refusal });

/** The one way from values to something that can run, whoever wrote them. After a `veto` no user's code is asked. */
export async function prepare(
  action: RegisteredAction,
  signature: Signature,
  given: Unchecked & { readonly veto?: Refusal },
  call: Call,
  context: ValueContext,
): Promise<Prepared> {
  const { json: stated, missing, problems } = validateArguments(signature, given.values, context);
  const typed = (): Arguments => toTyped(signature, stated, context);
  const describe = (values: object, json: object): Validated => ({
    signature,
    shown: toShown(values as Arguments, json as JsonArguments),
    json: json as JsonArguments,
    ...(action.derivesValues && { stated }),
  });
  const refuse = (refusal: Refusal): Prepared => ({
    ...describe(nested(signature.parameters, typed()), nested(signature.parameters, stated)),
    refusal,
  });

  const unstated = missing.filter((key) => !given.problems.some((problem) => problem.key === key));
  const refusal = given.veto ?? badArguments(unstated, [...given.problems, ...problems]);
  if (refusal) return refuse(refusal);

  const records = await findRecords(action.lookups, stated, call, context.lookupTimeoutMs);
  if ('choices' in records) return refuse(unresolved(records));

  const bound = await action.bind(signature, {
    typed: { ...typed(), ...records.values },
    json: { ...stated, ...records.names },
  });
  if ('problems' in bound) return refuse(badArguments(bound.missing, bound.problems) as Refusal);
  return { ...describe(bound.typed, bound.json), run: bound.run };
}

/** What a result says about a call's values. `stated` is left out where it would only repeat them. */
export function valuesOf({ shown, json, stated }: Validated): {
  arguments: Arguments;
  stated?: JsonArguments;
} {
  const differs = stated && JSON.stringify(stated) !== JSON.stringify(json);
  return { arguments: shown, ...(differs && { stated }) };
}
