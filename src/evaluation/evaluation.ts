import type { LabelWarning } from './cases/doubtful-labels';
import type { Confusion, Failure } from './failures';
import type { FloorCheck } from './floors';
import type { KindCounts, Measures } from './measures';
import type { CaseError } from './run-cases';
import type { Calibration, RiskPoint } from './statistics/calibration';
import type { Recommendation } from './statistics/thresholds';

/** What `dispatcher eval --json` prints. */
export interface Evaluation {
  /** `FAILED` where a floor is missed or a case went unanswered. */
  readonly status: 'PASSED' | 'FAILED';
  /** The models that answered. */
  readonly model: string;
  readonly minConfidence: number;
  readonly autoConfidence: number | null;
  /** Those that were answered. */
  readonly cases: number;
  readonly mustRefuse: number;
  /** Cases that repeat an earlier sentence. They are no further evidence for a threshold. */
  readonly repeated: number;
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
