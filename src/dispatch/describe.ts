/** A verdict in the public shapes. */
import type { Provenance } from './execute';
import type { Verdict } from './pipeline';
import type { Policy } from './policy';
import type { Interpretation, Refusal, Rejected } from './results';

export function provenanceOf({ confidence, model }: Provenance = {}): Provenance {
  return confidence === undefined ? {} : { confidence, model };
}

export function toRejected({ call, scored }: Verdict, refusal: Refusal): Rejected {
  // The nearest action is not what was asked for, so it is left to the ranking.
  const best = refusal.code === 'NO_MATCH' ? undefined : call;
  return {
    status: 'REJECTED',
    ...refusal,
    ...(best && { action: best.signature.name, arguments: best.shown, ...provenanceOf(scored) }),
    ...(scored && { ranking: scored.ranking }),
  };
}

export function toInterpretation(
  { decision, call, refusal, scored }: Verdict,
  policy: Policy,
): Interpretation {
  const action = call?.signature.name;
  return {
    decision,
    action: action ?? null,
    arguments: call?.shown ?? {},
    confidence: scored?.confidence ?? 0,
    ...(scored && { model: scored.model }),
    ...refusal,
    ranking: scored?.ranking ?? [],
    judgements: scored?.judgements ?? [],
    thresholds: policy.thresholdsFor(action),
  };
}
