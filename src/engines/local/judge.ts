import type { Gates } from '../engine';
import { isForeignWord } from './analysis/grammar';
import type { Draft } from './draft';
import { sigmoid } from './network/matrix';
import type { Network } from './network/network';
import { scoreVerdict, verdictInput } from './scorers/verdict-scorer';
import { scoreWording, wordingInput } from './scorers/wording-scorer';

/** Scales the confidence in a sentence that the weights cannot vouch for. */
const UNVOUCHED = 0.45;

export function judge(network: Network, draft: Draft): Gates {
  const wording = scoreWording(network, wordingInput(draft)).data;
  const [, request, single] = Array.from(wording, sigmoid);
  const [fits, complete] = Array.from(scoreVerdict(network, verdictInput(draft, wording)).data, sigmoid);
  const vouched = Math.min(complete!, draft.ranking[0]!.fittedProbability);
  return {
    fits: fits!,
    request: request!,
    single: single!,
    complete: vouched * (isPartlyUnread(draft) ? UNVOUCHED : 1),
  };
}

/**
 * The encoder cuts a very long input short. And the weights know only English grammar: in another language, any word
 * that is neither a value nor in the action's own texts could be a "not", and any word could be an optional value.
 */
function isPartlyUnread({ match: { sentence, profile, echoes }, holders }: Draft): boolean {
  const { tokens, vectors } = sentence;
  if (vectors?.truncated) return true;
  const frame = tokens.flatMap(({ wordLike }, index) => (wordLike && !holders[index]?.claims ? [index] : []));
  if (!profile.isForeign && !frame.some((index) => isForeignWord(tokens[index]!, index))) return false;
  return (
    frame.some((index) => echoes[index] === 'none') ||
    profile.parameters.some(({ parameter }) => parameter.optional)
  );
}
