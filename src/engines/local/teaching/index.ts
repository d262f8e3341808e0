/** An action's lessons, learnt at start-up on top of the fitted weights, which stay as they are. */
import { LRUCache } from 'lru-cache';
import type { TaughtCall } from '../../../actions/examples';
import type { Signature } from '../../../actions/signature';
import { takesSeveral } from '../../../actions/types';
import { overlaps } from '../../../text/span';
import { ActionIndex } from '../analysis/action-index';
import { type Match, matchActions } from '../analysis/match';
import { type Profile, profileAction } from '../analysis/profile';
import { Sentence } from '../analysis/sentence';
import type { Encoder } from '../encoder/encoder';
import type { Network } from '../network/network';
import { choiceQuestions, scoreChoices } from '../scorers/choice-scorer';
import { spanInput } from '../scorers/span-features';
import { scoreCandidates, scoreSpans } from '../scorers/span-scorer';
import { type ChoiceExercise, ChoiceTutor } from './choice-tutor';
import { type SpanExercise, SpanTutor } from './span-tutor';
import type { Tutors } from './tutors';

/** Of each action, the last so many. Each costs a pass of the encoder at every start. */
const MAX_LEARNT = 100;
const REMEMBERED_TUTORS = 1000;

/** Profiles an action, with what it has been taught. */
export function teachingProfiler(
  network: Network,
  encoder?: Encoder,
): (signature: Signature) => Promise<Profile> {
  // A `values` function gives an action many signatures, which share their lessons.
  const learnt = new LRUCache<string, Promise<Tutors>>({ max: REMEMBERED_TUTORS });
  return async (signature) => {
    const { name, examples, taught } = signature;
    if (!taught) return profileAction(signature, encoder);
    const marked = new Map(taught.calls.map((call) => [call.input, withoutTexts(call, signature)]));
    const sentences = [...examples, ...taught.sentences.slice(-MAX_LEARNT)].map(
      (input) => marked.get(input) ?? input,
    );
    const profile = {
      ...(await profileAction({ ...signature, examples: [...new Set(sentences)] }, encoder)),
      signature,
    };
    const calls = taught.calls.slice(-MAX_LEARNT);
    if (calls.length === 0 || signature.parameters.length === 0) return profile;

    const key = JSON.stringify([
      name,
      calls,
      signature.parameters.map(({ constants }) => constants.length > 0),
    ]);
    if (!learnt.has(key)) learnt.set(key, learn(calls, profile, network, encoder));
    const tutors = await learnt.get(key)!.catch((error: unknown) => {
      learnt.delete(key);
      throw error;
    });
    return { ...profile, tutors };
  };
}

/** That an example happens to be about `nginx` makes that no word of the action's. */
function withoutTexts({ input, values }: TaughtCall, { parameters }: Signature): string {
  const isText = (key: string): boolean => parameters.some((one) => one.key === key && one.type === 'string');
  return values
    .flatMap(({ key, span }) => (span && isText(key) ? span : []))
    .sort((a, b) => b.start - a.start)
    .reduce((text, { start, end }) => `${text.slice(0, start)}…${text.slice(end)}`, input);
}

async function learn(
  calls: readonly TaughtCall[],
  profile: Profile,
  network: Network,
  encoder?: Encoder,
): Promise<Tutors> {
  const offered = new ActionIndex([profile]);
  // They only serve to find numbers and dates here, and not to read them.
  const conventions = { locale: undefined, timeZone: 'UTC', now: new Date() };
  const spans = new Map<string, SpanExercise[]>();
  const choices: ChoiceExercise[] = [];
  for (const call of calls) {
    const [match] = matchActions(
      new Sentence(call.input, conventions, await encoder?.encode(call.input)),
      offered,
    );
    for (const [key, exercise] of spanExercises(call, match!, network))
      spans.set(key, [...(spans.get(key) ?? []), exercise]);
    choices.push(...choiceExercises(call, match!, network));
  }
  const tutors = Array.from(spans, ([key, exercises]) => [key, new SpanTutor(exercises)] as const);
  return { spans: new Map(tutors), choices: new ChoiceTutor(choices) };
}

/** A value that is no candidate, or a list of several, cannot be learnt from. */
function spanExercises({ values }: TaughtCall, match: Match, network: Network): [string, SpanExercise][] {
  const { sentence } = match;
  const input = spanInput(match);
  return scoreSpans(network, input).flatMap((scores, index) => {
    const { profile, candidates } = input.questions[index]!;
    const { key } = profile.parameter;
    const [span, other] = values.flatMap((value) => (value.key === key && value.span) || []);
    const places = candidates.map((place) => sentence.spanAt(place));
    const right = span
      ? places.findIndex((place) =>
          profile.find ? overlaps(place, span) : place.start === span.start && place.end === span.end,
        )
      : candidates.length;
    return other || right < 0
      ? []
      : [[key, { sentence, candidates, scores: scoreCandidates(scores, candidates), right }]];
  });
}

function choiceExercises({ values }: TaughtCall, match: Match, network: Network): ChoiceExercise[] {
  const { sentence, profile } = match;
  const cues = sentence.tokens
    .filter((token, index) => token.isContent && index !== sentence.lead)
    .filter((token) => !values.some(({ span }) => span && overlaps(span, token)))
    .map(({ stem }) => stem)
    .filter((stem) => !profile.name.has(stem) && !profile.description.has(stem));
  return choiceQuestions(match).flatMap((question) => {
    const {
      choices,
      profile: { parameter },
    } = question;
    const { choice: right, span } = values.find(({ key }) => key === parameter.key) ?? {};
    if (takesSeveral(parameter) || (right !== undefined && !choices.some(({ value }) => value === right)))
      return [];
    const scores = Array.from(scoreChoices(network, question).data);
    return { key: parameter.key, choices, scores, sentence, right, cues: span ? [] : cues };
  });
}
