/** Which differences between two sentences are none. */
import { words } from '../../text/words';
import { type Token, tokenise } from '../local/analysis/tokens';

const OPENER =
  /^(?:, |(?:hi|hello|hey|ok|okay|please|pls|plz|kindly|go ahead and|(?:can|could|would) you|(?:i|we) (?:want|need|would like) to|(?:i|we)'d like to) )+/;
const CLOSER = /(?: (?:[,.!?]|please|pls|plz|thanks|thank you|thx|cheers))+$/;
const POLITE_QUESTION = /\b(?:can|could|would) you /;

/** The same for sentences that differ only in case, spacing and a closing full stop. */
export function sentenceKey(input: string): string {
  return words(input)
    .map(({ text }) => text.toLowerCase().replaceAll('’', "'"))
    .join(' ')
    .replace(/(?: [.!。])+$/, '');
}

/** A sentence without the courtesies around it. */
export interface Wording {
  readonly input: string;
  readonly tokens: readonly Token[];
  /** Nothing but its question mark makes it a question, as in `Ann locked?`. */
  readonly onlyAsks: boolean;
}

export function wordingOf(input: string): Wording {
  const all = tokenise(input);
  const text = all.map(({ lower }) => lower.replaceAll(' ', '')).join(' ');
  const [opener = '', closer = ''] = [OPENER, CLOSER].map((pattern) => pattern.exec(text)?.[0]);
  const countIn = (part: string): number => part.split(' ').length - 1;
  const tokens = all.slice(countIn(opener), all.length - countIn(closer));
  const isQuestion = POLITE_QUESTION.test(opener) || tokens[0]?.wordClass === 'question';
  return { input, tokens, onlyAsks: closer.includes('?') && !isQuestion };
}

/** It can be added or left out between other words. A capital `A` may be a name. */
export function isFiller({ text }: Token): boolean {
  return /^(?:a|an|the|please|[,:])$/.test(text);
}
