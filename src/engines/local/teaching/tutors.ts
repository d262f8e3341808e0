/** The scorers' scores for an argument, with what its action's marked examples add to them. */
import type { Match } from '../analysis/match';
import type { ChoiceQuestion } from '../scorers/choice-scorer';
import type { SpanQuestion } from '../scorers/span-features';
import type { ChoiceTutor } from './choice-tutor';
import type { SpanTutor } from './span-tutor';

export interface Tutors {
  /** By key. */
  readonly spans: ReadonlyMap<string, SpanTutor>;
  readonly choices: ChoiceTutor;
}

export function tutoredSpans(
  { sentence, profile }: Match,
  question: SpanQuestion,
  scores: number[],
): number[] {
  const { key } = question.profile.parameter;
  return (
    profile.tutors?.spans.get(key)?.rescore({ sentence, candidates: question.candidates, scores }) ?? scores
  );
}

export function tutoredChoices(
  { sentence, profile }: Match,
  question: ChoiceQuestion,
  scores: Float32Array,
): Float32Array {
  const { key } = question.profile.parameter;
  const tutored = profile.tutors?.choices.rescore(sentence, {
    key,
    choices: question.choices,
    scores: [...scores],
  });
  return tutored ? Float32Array.from(tutored) : scores;
}
