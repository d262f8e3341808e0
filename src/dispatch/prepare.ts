import type { RegisteredAction } from '../actions/action';
import type { Call } from '../actions/caller';
import type { JsonArguments, Signature } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import type { ValueRules } from '../actions/types/definition';
import { toShown, toTyped, type Unchecked, validateArguments } from '../actions/values';
import { badArguments } from './refusals';
import type { Refusal } from './results';

interface Validated {
  readonly signature: Signature;
  /** The arguments that are valid. */
  readonly json: JsonArguments;
  readonly shown: Arguments;
}

export interface Runnable extends Validated {
  readonly refusal?: undefined;
  readonly run: (call: Call) => unknown;
}

export type Prepared = Runnable | (Validated & { readonly refusal: Refusal });

/** The one way from values to something that can run, whoever wrote the values. */
export async function prepare(
  action: RegisteredAction,
  signature: Signature,
  draft: Unchecked,
  rules: ValueRules,
): Promise<Prepared> {
  const { json, missing, problems } = validateArguments(signature, draft.values, rules);
  const validated = { signature, json, shown: toShown(signature, json, rules) };
  const unstated = missing.filter((key) => !draft.problems.some((problem) => problem.key === key));
  const refusal = badArguments(unstated, [...draft.problems, ...problems]);
  if (refusal) return { ...validated, refusal };

  const binding = await action.bind(toTyped(signature, json, rules));
  if ('run' in binding) return { ...validated, run: binding.run };
  return { ...validated, refusal: badArguments([], binding.problems) as Refusal };
}
