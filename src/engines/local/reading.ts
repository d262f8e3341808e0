import { takesSeveral, takesSpan } from '../../actions/types';
import type { ArgumentReading, Reading } from '../engine';
import { isForeignWord } from './analysis/grammar';
import type { ParameterProfile } from './analysis/parameter-profile';
import { sigmoid } from './network/matrix';
import type { Network } from './network/network';
import type { ProposedCall } from './proposed-call';
import { confidenceInput, scoreConfidence } from './scorers/confidence-scorer';
import { exactness, scoreUnhonoured, unhonouredInput, unhonouredPlaces } from './scorers/unhonoured-scorer';
import { scoreWording, wordingInput } from './scorers/wording-scorer';

const RANKED_ACTIONS = 5;
/** Scales the confidence in a sentence that the weights cannot vouch for. */
const UNVOUCHED = 0.45;
/** Under this `exact`, the words to blame are named. */
export const NAMED_UNDER = 0.7;
/** A member's probability also says whether it belongs. */
const JUST_OVER_EVEN = 0.501;

export type Doubts = Pick<Reading, 'gates' | 'unhonoured'>;

export function judge(network: Network, call: ProposedCall): Doubts {
  const words = wordingInput(call);
  const wording = scoreWording(network, words).data;
  const byWord = scoreUnhonoured(network, unhonouredInput(call, words.tokens)).data;
  const [, request = 0, single = 0] = Array.from(wording, sigmoid);
  const confidence = scoreConfidence(network, confidenceInput(call, wording, exactness(byWord)));
  const [fits = 0, right = 0] = Array.from(confidence.data, sigmoid);
  const complete =
    Math.min(right, call.ranking[0]!.fittedProbability) * (isPartlyUnread(call) ? UNVOUCHED : 1);
  const gates = { fits, request, single, complete };
  // Only one request for an offered action can be honoured or not.
  if (Math.min(fits, request, single) < 0.5) return { gates };
  const exact = sigmoid(exactness(byWord));
  const places = exact < NAMED_UNDER ? unhonouredPlaces(byWord) : [];
  return { gates: { ...gates, exact }, unhonoured: places.map((place) => call.match.sentence.spanAt(place)) };
}

/**
 * The encoder cuts a very long input short. And the weights know only English grammar: in another language, any word
 * that is neither a value nor in the action's own texts could be a "not", and any word could be an optional value.
 */
export function isPartlyUnread({ match: { sentence, profile, relations }, holders }: ProposedCall): boolean {
  const { tokens, vectors } = sentence;
  if (vectors?.truncated) return true;
  const frame = tokens.flatMap(({ wordLike }, index) => (wordLike && !holders[index]?.claims ? [index] : []));
  if (!profile.isForeign && !frame.some((index) => isForeignWord(tokens[index]!, index))) return false;
  return (
    frame.some((index) => relations[index] === 'none') ||
    profile.parameters.some(({ parameter }) => parameter.optional)
  );
}

/** A call in the terms that every engine answers in. No part of it is less likely than the whole, `least`. */
export function toReading(model: string, call: ProposedCall, doubts: Doubts, least = 0): Reading {
  // A rival that the checker prefers takes the first place, and its probability.
  const probabilities = call.ranking.map(({ probability }) => probability).sort((a, b) => b - a);
  const own = probabilities[0]!;
  const leftToOthers = own < least ? (1 - least) / (1 - own) : 1;
  const { signature, parameters } = call.match.profile;
  return {
    model,
    action: signature.name,
    ranking: call.ranking.slice(0, RANKED_ACTIONS).map(({ match }, place) => ({
      action: match.profile.signature.name,
      probability: place === 0 ? Math.max(own, least) : probabilities[place]! * leftToOthers,
    })),
    ...doubts,
    arguments: Object.fromEntries(
      parameters.map((profile) => [profile.parameter.key, readArgument(call, profile, least)]),
    ),
  };
}

function readArgument(
  { answers, match: { sentence } }: ProposedCall,
  profile: ParameterProfile,
  least: number,
): ArgumentReading {
  const floor = takesSeveral(profile.parameter) ? Math.max(least, JUST_OVER_EVEN) : least;
  const own = answers
    .filter((answer) => answer.profile === profile)
    .map((answer) => ({ ...answer, probability: Math.max(answer.probability, floor) }));
  if (takesSeveral(profile.parameter)) {
    const byConstant = new Map(own.map((answer) => [answer.member, answer]));
    const members = profile.constants.map(({ name }) => {
      const { value, probability = 1, place, claims } = byConstant.get(name) ?? {};
      if (value === undefined) return { name, probability: 1 - probability };
      return place && claims ? { name, probability, span: sentence.spanAt(place) } : { name, probability };
    });
    return { kind: 'members', members };
  }
  const { value, probability, place, claims } = own[0]!;
  if (value === undefined) return { kind: 'absent', probability };
  if (typeof value === 'boolean') return { kind: 'flag', value, probability };
  if (takesSpan(profile.parameter)) return { kind: 'span', span: sentence.spanAt(place!), probability };
  return {
    kind: 'constant',
    name: value,
    probability,
    ...(place && claims && { span: sentence.spanAt(place) }),
  };
}
