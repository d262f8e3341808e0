import { type RegisteredAction, withSignatures } from '../actions/action';
import type { Taught } from '../actions/examples';
import type { Signature } from '../actions/signature';
import { type Lesson, withoutRepeats } from './lessons';

/** The actions, each with what the lessons say of it in its signatures. */
export function teach(actions: readonly RegisteredAction[], lessons: readonly Lesson[]): RegisteredAction[] {
  const byAction = new Map<Signature | null, Lesson[]>();
  for (const lesson of withoutRepeats(lessons))
    (byAction.get(lesson.action) ?? byAction.set(lesson.action, []).get(lesson.action))?.push(lesson);
  const refused = byAction.get(null) ?? [];
  // One array for all, so that it is prepared, and sent to a thread, only once.
  const forAll = refused.flatMap(({ input, allowed }) => (allowed ? [] : input));
  const forSome = refused.filter(({ allowed }) => allowed);

  return actions.map((action) => {
    const own = byAction.get(action.declared) ?? [];
    const ownRefusals = forSome.flatMap(({ input, allowed }) =>
      allowed?.includes(action.name) ? input : [],
    );
    if (own.length + forAll.length + ownRefusals.length === 0) return action;
    const taught: Taught = {
      calls: own.flatMap(({ input, values }) => (values ? { input, values } : [])),
      sentences: [...new Set(own.map(({ input }) => input))].filter(
        (input) => !action.examples.includes(input),
      ),
      refusals: ownRefusals.length > 0 ? [...forAll, ...ownRefusals] : forAll,
    };
    return withSignatures(action, (signature) => ({ ...signature, taught }));
  });
}
