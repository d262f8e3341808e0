import { flatEntries } from '../actions/nesting';
import { whyNeverRoutable } from '../actions/paths';
import type { JsonArgument, Parameter, Signature } from '../actions/signature';
import { didYouMean, nearest } from '../text/suggest';
import { type Case, CaseProblem, type Entry, type LabelContext } from './case';
import { expectedValue, listOf } from './expected-value';

const FIELDS = ['input', 'action', 'arguments', 'accept', 'allowed', 'kind'];

/** A mistake in a label would pass for a mistake of the engine, so it is an error. */
export function checkCase(entry: Entry, context: LabelContext): Case {
  const fields = objectOf(entry.fields(), 'A case');
  refuseMisspeltFields(fields);
  const { input, kind } = fields;
  if (typeof input !== 'string' || input.trim() === '') throw new CaseProblem('The case has no input.');
  if (input.includes('\uFFFD')) throw new CaseProblem('The text is not UTF-8. Save the file as UTF-8.');
  if (fields.action === undefined) {
    throw new CaseProblem('The case has no "action". Write null for a sentence that must be refused.');
  }
  const action = fields.action === null ? undefined : findAction(fields.action, context);
  const allowed = allowedOf(fields.allowed, context);
  if (action && allowed && !allowed.includes(action.name)) {
    throw new CaseProblem(`The action ${action.name} is not in the case's own "allowed".`);
  }

  const valueOf = (key: string, label: unknown): JsonArgument | null => {
    const parameter = findParameter(key, action);
    return label === null ? null : expectedValue(label, parameter, context.conventions);
  };
  const values = flatEntries(
    action?.parameters ?? [],
    objectOf(fields.arguments ?? {}, '"arguments"'),
  ).flatMap(([key, label]) => {
    const value = valueOf(key, label);
    return value === null ? [] : [[key, value] as const];
  });
  const accept = Object.entries(objectOf(fields.accept ?? {}, '"accept"')).map(([key, labels]) => {
    if (!Array.isArray(labels)) throw new CaseProblem(`"accept" must give a list of values for ${key}.`);
    return [key, labels.map((label) => valueOf(key, label))] as const;
  });
  return {
    line: entry.line,
    input,
    action: action?.name ?? null,
    arguments: Object.fromEntries(values),
    accept: Object.fromEntries(accept),
    ...(allowed && { allowed }),
    ...(typeof kind === 'string' && { kind }),
  };
}

export function objectOf(value: unknown, subject: string): Record<string, unknown> {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return { ...value };
  throw new CaseProblem(`${subject} must be a JSON object.`);
}

/** A file may carry fields of its own, but not one that looks like ours. */
function refuseMisspeltFields(fields: Record<string, unknown>): void {
  for (const name of Object.keys(fields).filter((name) => !FIELDS.includes(name))) {
    const meant = name === 'args' ? 'arguments' : nearest(name, FIELDS, Math.floor(name.length / 4));
    if (meant && !(meant in fields))
      throw new CaseProblem(`"${name}" is not a field. Did you mean ${meant}?`);
  }
}

function findAction(name: unknown, { actions, whenUnknown }: LabelContext): Signature {
  const action = typeof name === 'string' ? actions.get(name) : undefined;
  if (action) return action;
  const why = whyNeverRoutable(String(name));
  if (why) throw new CaseProblem(`The action ${JSON.stringify(name)} is ${why} and is never routable.`);
  const hint = didYouMean(String(name), actions.keys());
  if (whenUnknown) throw new CaseProblem(`The action ${JSON.stringify(name)} ${whenUnknown}${hint}`);
  const advice = hint || ' Check the name and the allowlist, or give --catalog.';
  throw new CaseProblem(`The action ${JSON.stringify(name)} is not offered.${advice}`);
}

function allowedOf(label: unknown, context: LabelContext): string[] | undefined {
  if (label === undefined || label === null) return undefined;
  const names = listOf(label);
  if (!names?.length) throw new CaseProblem('"allowed" must list at least one action.');
  return names
    .filter((name) => !whyNeverRoutable(String(name)))
    .map((name) => findAction(name, context).name);
}

export function findParameter(key: string, action: Signature | undefined): Parameter {
  if (!action) throw new CaseProblem(`The case gives the argument "${key}" but no action.`);
  const parameter = action.parameters.find((candidate) => candidate.key === key);
  if (parameter) return parameter;
  const keys = action.parameters.map((candidate) => candidate.key).join(', ') || 'none';
  throw new CaseProblem(`${action.name} has no argument "${key}". It takes: ${keys}.`);
}
