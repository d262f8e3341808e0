/** Lets one file both teach and measure: each part of it is read by an engine that was taught only the others. */
import type { RegisteredAction } from '../actions/action';
import type { ActionRegistry } from '../actions/registry';
import type { Case } from '../cases/case';
import type { Settings } from '../config/settings';
import { sentenceKey } from '../engines/taught/wording';
import { lessonContext, readLessonFile, readLessons } from '../teaching/lessons';
import { teach } from '../teaching/teach';
import { DerivedRegistry, withoutExamples } from './catalog';

/** Each action's cases are dealt out in turn, and those that repeat a sentence stay together. */
export function dealOut(cases: readonly Case[], folds: number): Case[][] {
  const parts = Array.from({ length: folds }, (): Case[] => []);
  const foldOf = new Map<string, number>();
  for (const labelled of cases.toSorted((a, b) => (a.action ?? '').localeCompare(b.action ?? '', 'en'))) {
    const key = sentenceKey(labelled.input);
    const fold = foldOf.get(key) ?? foldOf.size % folds;
    foldOf.set(key, fold);
    parts[fold]?.push(labelled);
  }
  return parts.filter(({ length }) => length > 0);
}

/** The actions, taught by their own examples, the settings' files and this one, but never a held-out sentence. */
export async function taughtAllBut(
  heldOut: readonly Case[],
  file: string,
  registry: ActionRegistry,
  settings: Settings,
): Promise<ActionRegistry> {
  const keys = new Set(heldOut.map(({ input }) => sentenceKey(input)));
  const isHeldOut = (input: string): boolean => keys.has(sentenceKey(input));
  const actions = registry.list().map((action) => withoutExamples(action, isHeldOut));
  const lessons = [
    ...(await readLessons(actions, settings)),
    ...(await readLessonFile(file, lessonContext(actions, settings))),
  ];
  const taught = teach(
    actions,
    lessons.filter(({ input }) => !isHeldOut(input)),
  );
  // The dispatcher would otherwise teach the marked examples anew, in place of all this.
  return new DerivedRegistry(taught.map((action): RegisteredAction => ({ ...action, marked: [] })));
}
