import type { Case, Entry, LabelContext } from '../../cases/case';
import { CaseProblem } from '../../cases/case';
import { checkCase, findParameter, objectOf } from '../../cases/check-case';
import { readText } from '../../cases/read-cases';

/** What a person types, turn by turn, and what should then be on the table. */
export interface Dialogue {
  readonly line: number;
  readonly turns: readonly string[];
  /** One call, the steps of a plan, or none where the last turn must run nothing. */
  readonly expected: readonly Case[];
  readonly allowed?: readonly string[] | undefined;
  /** Optional arguments that count as required here. */
  readonly required: readonly string[];
  /** What the stand-ins return, by action. */
  readonly returns: Readonly<Record<string, unknown>>;
  readonly kind?: string | undefined;
}

/** The first case decides what kind of file it is. */
export async function holdsDialogues(file: string): Promise<boolean> {
  const [first = ''] = /^\s*\{.*$/m.exec(await readText(file)) ?? [];
  return /[{,]\s*"turns"\s*:/.test(first);
}

export function checkDialogue(entry: Entry, context: LabelContext): Dialogue {
  const { turns, steps, required = [], returns = {}, ...rest } = objectOf(entry.fields(), 'A case');
  if (!isListOfTexts(turns) || turns.length === 0)
    throw new CaseProblem(
      '"turns" must list what the person types. Keep dialogues and sentences in separate files.',
    );
  if (steps !== undefined && (!Array.isArray(steps) || steps.length < 2 || 'action' in rest))
    throw new CaseProblem('"steps" must list at least two calls, and stands in place of "action".');
  const calls = ((steps ?? [{}]) as unknown[]).map((step) =>
    checkCase(
      { ...entry, fields: () => ({ ...rest, ...objectOf(step, 'A step'), input: turns.join('\n') }) },
      context,
    ),
  );
  const expected = calls.filter(({ action }) => action !== null);
  if (steps && expected.length < calls.length) throw new CaseProblem('Each step needs an action.');
  if (!isListOfTexts(required)) throw new CaseProblem('"required" must list keys of arguments.');
  if (!steps) for (const key of required) findParameter(key, context.actions.get(expected[0]?.action ?? ''));
  const { allowed, kind } = calls[0] ?? {};
  return {
    line: entry.line,
    turns,
    expected,
    allowed,
    required,
    returns: objectOf(returns, '"returns"'),
    kind,
  };
}

function isListOfTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string' && item.trim() !== '');
}
