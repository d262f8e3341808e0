import type { Signature } from '../actions/signature';
import type { Settings } from '../config/settings';
import type { Evaluation } from './evaluation';
import { listConfusions, listFailures } from './failures';
import { checkFloors, type Floors } from './floors';
import type { Outcome } from './grade';
import { countByKind, measure } from './measures';
import type { Run } from './run-cases';
import { calibrate, riskCurve, type ScoredCall } from './statistics/calibration';
import { recommend } from './statistics/thresholds';

export interface Targets {
  readonly floors?: Floors;
  /** The share of wrong runs to recommend thresholds for. */
  readonly targetError?: number | undefined;
}

interface Subject extends Targets {
  readonly settings: Settings;
  readonly actions: ReadonlyMap<string, Signature>;
  /** How many were to be asked. */
  readonly cases: number;
}

export function summarise({ outcomes, errors }: Run, subject: Subject): Omit<Evaluation, 'warnings'> {
  const { settings, targetError } = subject;
  const measures = measure(outcomes);
  const floors = checkFloors(measures, subject.floors ?? {});
  const unanswered = subject.cases - outcomes.length;
  const distinct = withoutRepeats(outcomes);
  const unattended = scoredCalls(distinct.filter((outcome) => mayRunUnattended(outcome, subject)));
  const models = new Set(outcomes.flatMap(({ interpretation }) => interpretation.model ?? []));
  // The cases that an outage spares are not a fair sample.
  const canRecommend = targetError !== undefined && unanswered === 0;
  return {
    status: unanswered === 0 && floors.every(({ met }) => met) ? 'PASSED' : 'FAILED',
    model: [...models].join(', ') || settings.provider,
    minConfidence: settings.routing.minConfidence,
    autoConfidence: settings.routing.autoConfidence ?? null,
    cases: outcomes.length,
    mustRefuse: outcomes.filter(({ labelled }) => labelled.action === null).length,
    repeated: outcomes.length - distinct.length,
    held: outcomes.filter(({ interpretation }) => interpretation.decision === 'CONFIRM').length,
    unanswered,
    measures,
    floors,
    recommendation: canRecommend ? recommend(unattended, distinct.length, targetError) : undefined,
    calibration: calibrate(scoredCalls(outcomes)),
    riskCurve: riskCurve(unattended, distinct.length),
    kinds: countByKind(outcomes),
    confusions: listConfusions(outcomes),
    failures: listFailures(outcomes),
    errors,
  };
}

/** Every other refusal stands whatever the thresholds are. */
function scoredCalls(outcomes: readonly Outcome[]): ScoredCall[] {
  return outcomes
    .filter(({ interpretation: { decision, code } }) => decision !== 'REJECT' || code === 'AMBIGUOUS_INTENT')
    .map(({ interpretation, right }) => ({ confidence: interpretation.confidence, right }));
}

/** An action's own safeguards stay in force whatever the two global thresholds become. */
function mayRunUnattended({ interpretation }: Outcome, { settings, actions }: Subject): boolean {
  const { action, confidence } = interpretation;
  const { confirmActions, minConfidenceByAction } = settings.routing;
  if (action === null || confirmActions.includes(action)) return false;
  return (
    actions.get(action)?.effect !== 'destructive' && confidence >= (minConfidenceByAction.get(action) ?? 0)
  );
}

/** Of cases that ask the same, a wrong one is kept before a right one. */
function withoutRepeats(outcomes: readonly Outcome[]): Outcome[] {
  const distinct = new Map<string, Outcome>();
  for (const outcome of outcomes) {
    const key = JSON.stringify([outcome.labelled.input.trim(), outcome.labelled.allowed]);
    if (distinct.get(key)?.right !== false) distinct.set(key, outcome);
  }
  return [...distinct.values()];
}
