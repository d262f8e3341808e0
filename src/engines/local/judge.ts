import type { Gates } from '../engine';
import type { Token } from './analysis/tokens';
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
  const ceiling = isPartlyUnread(draft) ? UNVOUCHED : draft.ranking[0]!.fittedProbability;
  return { fits: fits!, request: request!, single: single!, complete: Math.min(complete!, ceiling) };
}

/**
 * The encoder cuts a very long input short. And the weights know only English grammar: in another language,
 * any word that is neither a value nor in the action's own texts could be a "not".
 */
function isPartlyUnread({ match: { sentence, echoes }, holders }: Draft): boolean {
  const { tokens, vectors } = sentence;
  const frame = tokens.flatMap(({ wordLike }, index) => (wordLike && !holders[index]?.claims ? [index] : []));
  const isForeign = frame.some((index) => isForeignWord(tokens[index]!, index === 0));
  return vectors?.truncated === true || (isForeign && frame.some((index) => echoes[index] === 'none'));
}

/** A capital elsewhere than at the start marks a name, which may be in any language. */
function isForeignWord({ shape, wordClass, lower }: Token, isFirst: boolean): boolean {
  if (shape === 'script') return true;
  return (shape === 'lower' || isFirst) && (wordClass === 'foreign' || /\P{ASCII}/u.test(lower));
}
