import type { JsonArgument, Parameter } from '../actions/signature';
import { typeOf } from '../actions/types';
import { parseValue } from '../actions/values';
import type { Conventions } from '../text/conventions';
import { findDates, parseDate, toDate } from '../text/dates';
import { parseNumber } from '../text/numbers';
import { quantityAt } from '../text/quantities';
import { type Case, isTrap, type LabelContext, rightValues } from './case';

export interface LabelWarning {
  readonly line: number;
  readonly message: string;
}

/**
 * Labels that are well formed, but that the sentence does not state. A spreadsheet makes such labels by itself, when
 * it drops zeros, rounds a long number or swaps a day and a month. They still count against the engine.
 */
export function doubtfulLabels(
  cases: readonly Case[],
  { actions, conventions }: LabelContext,
): LabelWarning[] {
  return cases.flatMap((labelled) =>
    (actions.get(labelled.action ?? '')?.parameters ?? []).flatMap((parameter) => {
      const { line, input } = labelled;
      const { key, type, optional } = parameter;
      const labels = rightValues(labelled, key).filter((value) => value !== null);
      if (labels.length === 0) {
        return optional ? [] : { line, message: `The required argument ${key} has no value.` };
      }
      // A trap's number may be worked out from the sentence's, as 120 minutes are from `2h`.
      if (isTrap(labelled) && (type === 'number' || type === 'integer')) return [];
      const isInInput = (item: JsonArgument): boolean => isStated(item, parameter, input, conventions);
      if (labels.some((label) => [label].flat().every(isInInput))) return [];
      return { line, message: `The ${key} ${JSON.stringify(labels[0])} ${whyUnstated(type)}` };
    }),
  );
}

function whyUnstated(type: Parameter['type']): string {
  if (type === 'string') return 'is not in the input, letter for letter.';
  return type === 'date'
    ? 'is not a date that was found in the input. Check the label, --now and typesafe.locale.'
    : 'is not a number that was found in the input. Check the label and typesafe.locale.';
}

function isStated(
  label: JsonArgument,
  parameter: Parameter,
  input: string,
  conventions: Conventions,
): boolean {
  const text = typeof label === 'string' ? label : JSON.stringify(label);
  switch (parameter.type) {
    case 'string':
      // `7` is not the `007` of the input.
      return /^\d+$/.test(text) ? input.split(/\D+/).includes(text) : input.includes(text);
    case 'number':
    case 'integer':
      return (typeOf(parameter).find?.(input, conventions) ?? []).some((span) => {
        const number = parseNumber(span.text, conventions);
        const { text: quantity } = quantityAt(input, span, conventions);
        const converted = parseValue({ ...parameter, many: false }, quantity, conventions);
        return [number, converted].some((read) => read.ok && read.value === label);
      });
    case 'date': {
      const timeOf = (json: string): number | undefined => toDate(json, conventions.timeZone)?.getTime();
      return findDates(input, conventions).some((span) => {
        const date = parseDate(span.text, conventions);
        return date.ok && timeOf(date.value) === timeOf(text);
      });
    }
    default:
      return true;
  }
}
