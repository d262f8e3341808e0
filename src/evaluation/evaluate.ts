import type { Caller } from '../actions/caller';
import { type Settings, valueContext } from '../config/settings';
import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError } from '../errors';
import type { Case, LabelContext } from '../cases/case';
import { doubtfulLabels, type LabelWarning } from '../cases/doubtful-labels';
import { readCases } from '../cases/read-cases';
import { sentenceKey } from '../engines/taught/wording';
import { dealOut } from './cross-validation';
import { type Confusion, type Failure, listConfusions, listFailures } from './failures';
import { grade, type Outcome } from './grade';
import {
  checkFloors,
  countByKind,
  type FloorCheck,
  type Floors,
  type KindCounts,
  measure,
  type Measures,
} from './measures';
import { type CaseError, type Run, runCases, type RunOptions } from './run-cases';
import {
  calibrate,
  type Calibration,
  riskCurve,
  type RiskPoint,
  type ScoredCall,
} from './statistics/calibration';
import { recommend, type Recommendation } from './statistics/thresholds';

/** What `dispatcher eval --json` prints. */
export interface Evaluation {
  /** `FAILED` where a floor is missed or a case went unanswered. */
  readonly status: 'PASSED' | 'FAILED';
  /** The models that answered. */
  readonly model: string;
  /** The setting that pins the version that answered. An embedded engine's version is the package's. */
  readonly pin: string | undefined;
  readonly minConfidence: number;
  readonly autoConfidence: number | null;
  /** Those that were answered. */
  readonly cases: number;
  readonly mustRefuse: number;
  /** Cases that repeat an earlier sentence. They are no further evidence for a threshold. */
  readonly repeated: number;
  /** The lines of the cases that the engine had as examples. They flatter the figures, and are no evidence either. */
  readonly alsoExamples: readonly number[];
  /** Set where the file was cross-validated. */
  readonly folds: number | undefined;
  readonly held: number;
  readonly unanswered: number;
  readonly measures: Measures;
  readonly floors: readonly FloorCheck[];
  readonly recommendation: Recommendation | undefined;
  readonly calibration: Calibration;
  readonly riskCurve: readonly RiskPoint[];
  readonly kinds: readonly KindCounts[];
  readonly confusions: readonly Confusion[];
  readonly failures: readonly Failure[];
  readonly warnings: readonly LabelWarning[];
  readonly errors: readonly CaseError[];
}

export interface EvaluateOptions extends RunOptions {
  readonly caller?: Caller;
  readonly floors?: Floors;
  /** The share of wrong runs to recommend thresholds for. */
  readonly targetError?: number | undefined;
  /** What the files of `typesafe.examples` teach, which a dispatcher does not tell. */
  readonly taughtSentences?: readonly string[];
  readonly crossValidation?: CrossValidation | undefined;
}

interface CrossValidation {
  readonly folds: number;
  /** A dispatcher that has been taught the rest of the file, and none of these. */
  open(heldOut: readonly Case[]): Promise<Dispatcher>;
}

/** Measures a dispatcher on a file of cases. It only ever calls `interpret`, so nothing runs. */
export async function evaluate(
  dispatcher: Pick<Dispatcher, 'actions' | 'interpret' | 'settings'>,
  file: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const { settings } = dispatcher;
  const { targetError, taughtSentences = [], crossValidation } = options;
  const { context, caller } = await labelContextOf(dispatcher, options.caller);
  const cases = await readCases(file, context);
  const run: Runner = (reader, some, runOptions) =>
    runCases(
      some,
      async (labelled) => {
        const { input, allowed } = labelled;
        return grade(
          labelled,
          await reader.interpret(input, { ...caller, ...(allowed && { actions: allowed }) }),
          context,
        );
      },
      runOptions,
    );
  const { outcomes, errors } = await (crossValidation
    ? runFolds(cases, crossValidation, run, options)
    : run(dispatcher, cases, options));

  const declared = [...context.actions.values()].flatMap(({ examples }) => examples);
  const known = new Set(crossValidation ? [] : [...declared, ...taughtSentences].map(sentenceKey));
  const isExample = ({ labelled }: Outcome): boolean => known.has(sentenceKey(labelled.input));
  const measures = measure(outcomes);
  const floors = checkFloors(measures, options.floors ?? {});
  const unanswered = cases.length - outcomes.length;
  const fresh = outcomes.filter((outcome) => !isExample(outcome));
  const distinct = withoutRepeats(fresh);
  const unattended = scoredCalls(distinct.filter((outcome) => mayRunUnattended(outcome, settings, context)));
  const models = new Set(outcomes.flatMap(({ interpretation }) => interpretation.model ?? []));
  // The cases that an outage spares are not a fair sample, and a threshold holds for one model.
  const canRecommend = targetError !== undefined && unanswered === 0 && models.size <= 1;
  return {
    status: unanswered === 0 && floors.every(({ met }) => met) ? 'PASSED' : 'FAILED',
    model: [...models].join(', ') || settings.provider,
    pin: models.size === 1 ? pinFor([...models].join(), settings) : undefined,
    minConfidence: settings.routing.minConfidence,
    autoConfidence: settings.routing.autoConfidence ?? null,
    cases: outcomes.length,
    mustRefuse: outcomes.filter(({ labelled }) => labelled.action === null).length,
    repeated: fresh.length - distinct.length,
    alsoExamples: outcomes.filter(isExample).map(({ labelled }) => labelled.line),
    folds: crossValidation?.folds,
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
    warnings: doubtfulLabels(cases, context),
  };
}

type Runner = (
  reader: Pick<Dispatcher, 'interpret'>,
  cases: readonly Case[],
  options: RunOptions,
) => Promise<Run<Outcome>>;

/** One dispatcher at a time, since each has an engine of its own. */
async function runFolds(
  cases: readonly Case[],
  crossValidation: CrossValidation,
  run: Runner,
  { concurrency, onProgress }: RunOptions,
): Promise<Run<Outcome>> {
  const [outcomes, errors]: [Outcome[], CaseError[]] = [[], []];
  for (const heldOut of dealOut(cases, crossValidation.folds)) {
    const reader = await crossValidation.open(heldOut);
    const before = outcomes.length + errors.length;
    const part = await run(reader, heldOut, {
      concurrency,
      onProgress: (done) => onProgress?.(before + done, cases.length),
    }).finally(() => reader.close());
    outcomes.push(...part.outcomes);
    errors.push(...part.errors);
  }
  return { outcomes: outcomes.sort((a, b) => a.labelled.line - b.labelled.line), errors };
}

export async function labelContextOf(
  dispatcher: Pick<Dispatcher, 'actions' | 'settings'>,
  given: Caller | undefined,
): Promise<{ context: LabelContext; caller: Caller }> {
  // One moment for all, so that a run across midnight reads its labels and its sentences alike.
  const conventions = valueContext(dispatcher.settings, given?.now);
  const caller = { ...given, now: conventions.now };
  const offered = await dispatcher.actions(caller);
  if (offered.length === 0) {
    throw new DispatcherError(
      'INVALID_SETTINGS',
      'No action is offered. List some in typesafe.routing.allowed-actions, give --catalog, or name a caller who may use them with --caller.',
    );
  }
  const context: LabelContext = {
    actions: new Map(offered.map((action) => [action.name, action])),
    conventions,
  };
  return { context, caller };
}

function pinFor(model: string, { provider, jev, llm }: Settings): string | undefined {
  const isJev = provider === 'jev' ? (jev.apiKey ?? jev.endpoint) : provider === 'auto' && jev.apiKey;
  if (isJev) return `typesafe.model=${model}`;
  // Some chat servers answer under a name that cannot be asked for.
  return provider === 'llm' && model.startsWith(llm.model ?? '') ? `typesafe.llm.model=${model}` : undefined;
}

/** Every other refusal stands whatever the thresholds are. */
function scoredCalls(outcomes: readonly Outcome[]): ScoredCall[] {
  return outcomes
    .filter(({ interpretation: { decision, code } }) => decision !== 'REJECT' || code === 'AMBIGUOUS_INTENT')
    .map(({ interpretation, right }) => ({ confidence: interpretation.confidence, right }));
}

/** An action's own safeguards stay in force whatever the two global thresholds become. */
function mayRunUnattended(
  { interpretation }: Outcome,
  { routing }: Settings,
  { actions }: LabelContext,
): boolean {
  const { action, confidence } = interpretation;
  const { confirmActions, approversByAction, minConfidenceByAction } = routing;
  if (action === null || confirmActions.includes(action) || approversByAction.has(action)) return false;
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
