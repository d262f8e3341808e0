import type { Signature } from '../../actions/signature';
import type { RankedAction } from '../engine';
import { bestFirst, type Choice } from './answers';
import { ACTION_KEY, GATE_KEYS, NO_ACTION } from './keys';
import { menuOf, type Question } from './questions';

const RANKING_LENGTH = 5;
/** In a near-tie, rounding can put the chosen option this far below another. */
const TIE = 0.0101;

const GATES: readonly Question[] = [
  {
    key: GATE_KEYS.request,
    instructions:
      'Does the writer want something done or looked up now? Not if they forbid it, make it conditional, report it, or ask about a change rather than for it.',
  },
  {
    key: GATE_KEYS.single,
    instructions: 'Is this one task, rather than several tasks or the same task for several targets?',
  },
];

const byOffer = new WeakMap<readonly Signature[], readonly Question[]>();

export function describe({ name, description }: Signature): string {
  return description.trim() || name;
}

/** Which action is meant, and the gates that do not depend on it. */
export function actionQuestions(actions: readonly Signature[]): readonly Question[] {
  let questions = byOffer.get(actions);
  if (!questions) {
    const menu = menuOf(
      actions.map((action) => [action.name, describe(action)]),
      [NO_ACTION, 'None of these.'],
    );
    questions = [{ key: ACTION_KEY, instructions: 'Which action is asked for?', menu }, ...GATES];
    byOffer.set(actions, questions);
  }
  return questions;
}

/** A choice leans towards its nearest option even when it has a way out. This asks whether any really fits. */
export function fitsQuestion(actions: readonly Signature[]): Question {
  const lead = actions.length === 1 ? 'Is this what is asked for?' : 'Is one of these what is asked for?';
  return { key: GATE_KEYS.fits, instructions: [lead, ...actions.map(describe)].join('\n') };
}

export function rankingOf({ label, probability, runnersUp }: Choice): RankedAction[] {
  const others = runnersUp.filter((other) => other.label !== NO_ACTION);
  const ranked = label === NO_ACTION ? others : [{ label, probability }, ...others].slice(0, RANKING_LENGTH);
  if ((others[0]?.probability ?? 0) > probability + TIE) ranked.sort(bestFirst);
  return ranked
    .slice(0, RANKING_LENGTH)
    .map((odds) => ({ action: odds.label, probability: odds.probability }));
}
