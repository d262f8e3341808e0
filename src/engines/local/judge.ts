import type { Gates } from '../engine';
import type { Draft } from './draft';
import { sigmoid } from './network/matrix';
import type { Network } from './network/network';
import { scoreVerdict, verdictInput } from './scorers/verdict-scorer';
import { scoreWording, wordingInput } from './scorers/wording-scorer';

/** The most that is claimed for a sentence that the weights cannot vouch for. */
const UNVOUCHED = 0.45;

export function judge(network: Network, draft: Draft): Required<Gates> {
  const wording = scoreWording(network, wordingInput(draft)).data;
  const [, request, single] = Array.from(wording, sigmoid);
  const [fits, complete] = Array.from(scoreVerdict(network, verdictInput(draft, wording)).data, sigmoid);
  const ceiling = isPartlyUnread(draft) ? UNVOUCHED : 1;
  return { fits: fits!, request: request!, single: single!, complete: Math.min(complete!, ceiling) };
}

/**
 * The weights know English grammar only. In another language, any word that is neither a value nor in the
 * action's own texts could be a "not".
 */
function isPartlyUnread({ match: { sentence, echoes }, holders }: Draft): boolean {
  if (sentence.vectors?.truncated) return true;
  const frame = sentence.tokens.filter((token, index) => token.wordLike && !holders[index]?.claims);
  const isForeign = frame.some(
    ({ wordClass, shape, lower }) =>
      wordClass === 'foreign' || shape === 'script' || (shape === 'lower' && /[^\p{ASCII}]/u.test(lower)),
  );
  return (
    isForeign &&
    sentence.tokens.some(
      (token, index) => token.wordLike && !holders[index]?.claims && echoes[index] === 'none',
    )
  );
}
