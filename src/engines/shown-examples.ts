/** The examples that a hosted model is shown. Each is paid for with every sentence, so they are few. */
import type { TaughtCall } from '../actions/examples';
import type { Signature } from '../actions/signature';

const MOST_OF_AN_ACTION = 5;
const MOST_OF_AN_OFFER = 200;
const MAX_LENGTH = 200;

/** The declared ones first, and then the files' latest. In a large offer each action has fewer, but one at least. */
export function shownSentences({ examples, taught }: Signature, offered: number): string[] {
  const count = Math.max(1, Math.min(MOST_OF_AN_ACTION, Math.floor(MOST_OF_AN_OFFER / offered)));
  const sentences = [...examples, ...(taught?.sentences.toReversed() ?? [])];
  return sentences.filter(({ length }) => length <= MAX_LENGTH).slice(0, count);
}

export function shownCalls({ taught }: Signature): TaughtCall[] {
  return (taught?.calls ?? []).filter(({ input }) => input.length <= MAX_LENGTH).slice(-MOST_OF_AN_ACTION);
}
