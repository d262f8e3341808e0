/** The right call made from the labels alone, as for a list, which the scorers read an item at a time. */
import type { JsonArgument, Parameter, Signature } from '../../src/actions/signature';
import { takesSeveral, takesSpan } from '../../src/actions/types';
import type { ArgumentReading } from '../../src/engines/engine';
import { spellOut } from '../../src/engines/local/analysis/tokens';
import type { Call } from '../../src/engines/local/checker/passage';
import { type Span, spanOf } from '../../src/text/span';
import { placesOf } from '../data/command';
import { type Case, CONVENTIONS } from '../data/suite';

/** Undefined where the words of a value cannot be told. */
function labelledReading(
  parameter: Parameter,
  value: JsonArgument,
  { input, spans }: Case,
): ArgumentReading | undefined {
  const find = (words: string): Span | undefined => {
    const [start, ...others] = placesOf(words.toLowerCase(), input.toLowerCase());
    return start === undefined || others.length > 0 ? undefined : spanOf(input, start, start + words.length);
  };
  if (typeof value === 'boolean') return { kind: 'flag', value, probability: 1 };
  const texts = [spans[parameter.key] ?? value].flat().map(String);
  if (takesSpan(parameter)) {
    const items = texts.flatMap((text) => find(text) ?? []).map((span) => ({ span, probability: 1 }));
    return items.length === texts.length ? { kind: 'spans', items } : undefined;
  }
  const members = [value]
    .flat()
    .map(String)
    .map((name) => {
      const span = find(spellOut(name));
      return { name, probability: 1, ...(span && { span }) };
    });
  return takesSeveral(parameter) ? { kind: 'members', members } : { kind: 'constant', ...members[0]! };
}

export function labelledCall(labelled: Case, actions: readonly Signature[]): Call | undefined {
  const action = actions.find(({ name }) => name === labelled.about)!;
  const read: Record<string, ArgumentReading> = {};
  for (const parameter of action.parameters) {
    const value = labelled.arguments?.[parameter.key];
    if (value === undefined) continue;
    const reading = labelledReading(parameter, value, labelled);
    if (!reading) return undefined;
    read[parameter.key] = reading;
  }
  return { input: labelled.input, conventions: CONVENTIONS, actions, action, arguments: read };
}
