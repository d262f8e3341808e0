import type { JsonArgument, JsonArguments, Parameter } from '../actions/signature';
import type { Interpretation } from '../dispatch/results';
import { toDate } from '../text/dates';
import { type Case, type LabelContext, ownValue, rightValues } from '../cases/case';

/** A case, with what the dispatcher made of it. */
export interface Outcome {
  readonly labelled: Case;
  readonly interpretation: Interpretation;
  /** The interpretation's arguments, in the form that labels have. */
  readonly arguments: JsonArguments;
  /** The action and every argument are right, with none extra. Never so for a case that must be refused. */
  readonly right: boolean;
  /** Where the action is right, the keys that are wrong, missing or extra. */
  readonly wrongArguments: readonly string[];
}

export function grade(labelled: Case, interpretation: Interpretation, context: LabelContext): Outcome {
  const values = valuesIn(interpretation);
  const isRightAction = labelled.action !== null && labelled.action === interpretation.action;
  const wrongArguments = isRightAction ? wrongArgumentsIn(labelled, values, context) : [];
  return {
    labelled,
    interpretation,
    arguments: values,
    right: isRightAction && wrongArguments.length === 0,
    wrongArguments,
  };
}

/** A call's values, in the form that labels have. */
export function valuesIn(call: { readonly stated?: object; readonly arguments?: object }): JsonArguments {
  return JSON.parse(JSON.stringify(call.stated ?? call.arguments ?? {})) as JsonArguments;
}

export function wrongArgumentsIn(labelled: Case, values: JsonArguments, context: LabelContext): string[] {
  return (context.actions.get(labelled.action ?? '')?.parameters ?? []).flatMap((parameter) => {
    const form = (value: JsonArgument | null): string =>
      canonical(value, parameter, context.conventions.timeZone);
    const actual = form(ownValue(values, parameter.key) ?? null);
    return rightValues(labelled, parameter.key).some((value) => form(value) === actual) ? [] : parameter.key;
  });
}

/** Values are the same when a method could not tell them apart. */
function canonical(value: JsonArgument, parameter: Parameter, timeZone: string): string {
  const { type, optional } = parameter;
  if (typeof value === 'string' && type === 'date') return JSON.stringify(toDate(value, timeZone) ?? value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  // An optional collection with no members reaches the method as absent.
  if (optional && Object.keys(value).length === 0) return JSON.stringify(null);
  const parts = Object.entries(value).map(([key, part]) => [key, canonical(part, parameter, timeZone)]);
  return JSON.stringify(
    type === 'enum-set' ? [...new Set(parts.map(([, part]) => part))].sort() : parts.sort(),
  );
}
