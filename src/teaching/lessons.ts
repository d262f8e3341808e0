/** Marked examples and the files of `typesafe.examples`, checked against the actions. */
import type { RegisteredAction } from '../actions/action';
import type { Example, MarkedValue } from '../actions/examples';
import { flatEntries } from '../actions/nesting';
import type { Signature } from '../actions/signature';
import { invalidDeclaration } from '../actions/spec';
import { CaseProblem, type Entry, isTrap, type LabelContext } from '../cases/case';
import { checkCase } from '../cases/check-case';
import { readEntries } from '../cases/read-cases';
import { EXAMPLES } from '../config/sections/teaching';
import { invalidSettings, type Settings, valueContext } from '../config/settings';
import { sentenceKey } from '../engines/taught/wording';
import { isDispatcherError } from '../errors';
import { markValues } from './mark-values';

const MAX_LESSONS = 10_000;

export interface Lesson {
  /** For messages: `examples.jsonl, line 3`. */
  readonly origin: string;
  readonly input: string;
  /** Null teaches a refusal. */
  readonly action: Signature | null;
  /** Absent where only the action is labelled. */
  readonly values?: readonly MarkedValue[];
  /** The only actions that a refusal is for. */
  readonly allowed?: readonly string[];
}

export interface LessonContext extends LabelContext {
  readonly maxInputLength: number;
}

export function lessonContext(actions: readonly RegisteredAction[], settings: Settings): LessonContext {
  // Of the actions that share a name, a file speaks of the one that serves every caller.
  const ordered = actions.toSorted((a, b) => Number(a.mode === 'DEFAULT') - Number(b.mode === 'DEFAULT'));
  return {
    actions: new Map(ordered.map(({ declared }) => [declared.name, declared])),
    conventions: valueContext(settings),
    maxInputLength: settings.routing.maxInputLength,
    whenUnknown: 'is not registered.',
  };
}

/** The actions' own marked examples, and then the files'. */
export async function readLessons(
  actions: readonly RegisteredAction[],
  settings: Settings,
): Promise<Lesson[]> {
  const context = lessonContext(actions, settings);
  const lessons = actions.flatMap((action) => declaredLessons(action, context));
  try {
    for (const file of settings.teaching.files) {
      const inFile = await readLessonFile(file, context);
      if (lessons.length + inFile.length > MAX_LESSONS)
        throw invalidSettings([
          `With ${file} there are more than ${MAX_LESSONS} examples, which is the limit.`,
        ]);
      lessons.push(...inFile);
    }
  } catch (error) {
    throw isDispatcherError(error) ? invalidSettings([`${EXAMPLES}: ${error.message}`]) : error;
  }
  return lessons;
}

export function readLessonFile(file: string, context: LessonContext): Promise<Lesson[]> {
  return readEntries(file, context, (entry) => lessonOf(entry, `${file}, line ${entry.line}`, context), {
    mayBeEmpty: true,
  });
}

function declaredLessons({ declared, marked, origin }: RegisteredAction, context: LessonContext): Lesson[] {
  return marked.map((example) => {
    const fields = { input: example.input, action: declared.name, arguments: withNames(example, declared) };
    const where = `${origin}, example ${JSON.stringify(example.input)}`;
    try {
      const actions = new Map([[declared.name, declared]]);
      return lessonOf({ line: 0, fields: () => fields }, where, { ...context, actions });
    } catch (error) {
      throw error instanceof CaseProblem ? invalidDeclaration(where, error.message) : error;
    }
  });
}

/** Code has a constant's value, where a file has its name. */
function withNames({ arguments: labels }: Example, { parameters }: Signature): object {
  const entries = flatEntries(parameters, labels).map(([key, label]) => {
    const { constants = [] } = parameters.find((parameter) => parameter.key === key) ?? {};
    const nameOf = (item: unknown): unknown => constants.find(({ value }) => value === item)?.name ?? item;
    return [key, Array.isArray(label) ? label.map(nameOf) : nameOf(label ?? null)] as const;
  });
  return Object.fromEntries(entries);
}

function lessonOf(entry: Entry, origin: string, context: LessonContext): Lesson {
  const labelled = checkCase(entry, context);
  const { input, allowed } = labelled;
  if (input.length > context.maxInputLength)
    throw new CaseProblem(`The input is longer than typesafe.validation.max-input-length allows.`);
  const action = context.actions.get(labelled.action ?? '');
  if (!action) return { origin, input, action: null, allowed };

  // Without labels, a value that the sentence states would be taught as one to drop.
  const { arguments: labels } = entry.fields() as { arguments?: object | null };
  if (!labels && action.parameters.length > 0) return { origin, input, action };
  const written = Object.fromEntries(flatEntries(action.parameters, labels ?? {}));
  try {
    return {
      origin,
      input,
      action,
      values: markValues({ ...labelled, written }, action, context.conventions),
    };
  } catch (error) {
    // Refusing a trap is always right, and its own call may hold a value that only a person could work out.
    if (error instanceof CaseProblem && isTrap(labelled)) return { origin, input, action: null, allowed };
    throw error;
  }
}

/** Each sentence once. It fails where two lessons disagree, since the order of files should decide nothing. */
export function withoutRepeats(lessons: readonly Lesson[]): Lesson[] {
  const bySentence = new Map<string, Lesson[]>();
  for (const lesson of lessons) {
    const key = sentenceKey(lesson.input);
    const earlier = bySentence.get(key) ?? [];
    const rival = earlier.find((other) => disagree(other, lesson));
    if (rival)
      throw invalidSettings([
        `${lesson.origin}: ${rival.origin} teaches the same sentence differently. Keep one.`,
      ]);
    const isRepeat = earlier.some(
      ({ action, values, allowed }) => action === lesson.action && !allowed && (values ?? !lesson.values),
    );
    if (!isRepeat) bySentence.set(key, [...earlier, lesson]);
  }
  return [...bySentence.values()].flat();
}

function disagree(a: Lesson, b: Lesson): boolean {
  if (!a.action || !b.action) {
    const name = (a.action ?? b.action)?.name;
    return name !== undefined && ((a.allowed ?? b.allowed)?.includes(name) ?? true);
  }
  if (a.action !== b.action) return a.action.name !== b.action.name;
  const [first, second] = [a, b].map(({ values }) =>
    values
      ?.map(({ key, choice, span }) => `${key}=${choice ?? sentenceKey(span?.text ?? '')}`)
      .sort()
      .join(),
  );
  return first !== undefined && second !== undefined && first !== second;
}
