import type { JsonArgument, JsonArguments, Parameter, Signature } from '../../actions/signature';
import { parseValues, validateArguments } from '../../actions/values';
import type { ValueContext } from '../../config/settings';
import { choicesOf } from '../help';
import type { Dialogue } from './dialogue';

/** Asks for each argument that is required or was refused. Undefined if the person gives up. */
export async function askArguments(
  dialogue: Dialogue,
  signature: Signature,
  known: { readonly values: JsonArguments; readonly refused: readonly string[] },
  context: ValueContext,
): Promise<JsonArguments | undefined> {
  const values: Record<string, JsonArgument> = {};
  for (const parameter of signature.parameters) {
    const { key, optional } = parameter;
    const isWanted = known.refused.includes(key) || (!optional && !Object.hasOwn(known.values, key));
    const value = isWanted
      ? await askOne(dialogue, signature, parameter, context)
      : new Map(Object.entries(known.values)).get(key);
    if (value !== undefined) values[key] = value;
    else if (!optional) return undefined;
  }
  return values;
}

/** Of the values read for another action, those that this one takes under the same key. */
export function valuesThatFit(
  signature: Signature,
  read: JsonArguments,
  context: ValueContext,
): JsonArguments {
  return validateArguments(signature, read, context).json;
}

async function askOne(
  dialogue: Dialogue,
  signature: Signature,
  parameter: Parameter,
  context: ValueContext,
): Promise<JsonArgument | undefined> {
  const { key, description, optional } = parameter;
  const alone = { ...signature, parameters: [parameter] };
  dialogue.say(
    `${description}${choicesOf(parameter)} Leave it empty to ${optional ? 'skip it' : 'cancel'}.`.trim(),
  );
  for (;;) {
    const answer = await dialogue.ask(`${key}: `);
    if (!answer) return undefined;
    const draft = parseValues(alone, { [key]: answer }, context);
    const { json, problems } = validateArguments(alone, draft.values, context);
    const [problem] = [...draft.problems, ...problems];
    if (!problem) return json[key];
    dialogue.say(problem.message);
  }
}
