import type { JsonArguments } from '../actions/signature';
import type { Interpretation, Judgement } from '../dispatch/results';
import { isInScope } from '../cases/case';
import type { Outcome } from './grade';
import { firstRanked, wouldRun } from './measures';

/** The worst first. */
const PROBLEMS = ['WRONG_RUN', 'WRONG_ACTION', 'WRONG_ARGUMENTS', 'RIGHT_BUT_REFUSED'] as const;
export type Problem = (typeof PROBLEMS)[number];

export interface Failure {
  readonly line: number;
  readonly input: string;
  readonly kind: string | undefined;
  readonly problem: Problem;
  readonly expected: { readonly action: string | null; readonly arguments: JsonArguments };
  readonly actual: Pick<Interpretation, 'decision' | 'code' | 'action' | 'confidence' | 'ranking'> &
    Pick<Outcome, 'arguments'>;
  readonly wrongArguments: readonly string[];
  readonly weakest: Judgement | null;
}

export interface Confusion {
  /** Null for sentences that must be refused and would run. */
  readonly expected: string | null;
  readonly actual: string;
  readonly count: number;
}

/** A call that is right and held is no failure, and nor is holding or refusing a sentence that is out of scope. */
function problemOf(outcome: Outcome): Problem | undefined {
  const { labelled, interpretation, right } = outcome;
  if (wouldRun(outcome)) return right ? undefined : 'WRONG_RUN';
  if (!isInScope(labelled)) return undefined;
  if (right) return interpretation.decision === 'REJECT' ? 'RIGHT_BUT_REFUSED' : undefined;
  return labelled.action === interpretation.action ? 'WRONG_ARGUMENTS' : 'WRONG_ACTION';
}

export function listFailures(outcomes: readonly Outcome[]): Failure[] {
  const failures = outcomes.flatMap((outcome): Failure | [] => {
    const problem = problemOf(outcome);
    if (!problem) return [];
    const { labelled, interpretation, wrongArguments } = outcome;
    const { decision, code, action, confidence, ranking, judgements } = interpretation;
    return {
      line: labelled.line,
      input: labelled.input,
      kind: labelled.kind,
      problem,
      expected: { action: labelled.action, arguments: labelled.arguments },
      actual: { decision, code, action, arguments: outcome.arguments, confidence, ranking },
      wrongArguments,
      weakest: judgements.toSorted((a, b) => a.probability - b.probability)[0] ?? null,
    };
  });
  return failures.sort((a, b) => PROBLEMS.indexOf(a.problem) - PROBLEMS.indexOf(b.problem));
}

/** The most frequent first. */
export function listConfusions(outcomes: readonly Outcome[]): Confusion[] {
  const pairs = new Map<string, Confusion>();
  for (const outcome of outcomes) {
    const expected = outcome.labelled.action;
    const actual = firstRanked(outcome);
    if (actual === null || actual === expected || !(isInScope(outcome.labelled) || wouldRun(outcome)))
      continue;
    const key = JSON.stringify([expected, actual]);
    pairs.set(key, { expected, actual, count: (pairs.get(key)?.count ?? 0) + 1 });
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}
