/** The small word before an answer says which argument it is for: "to York" is not where something comes from. */
import { meaningOf, wordsOf } from '../actions/meaning';
import type { Parameter, Signature } from '../actions/signature';
import { purposeOf } from '../dispatch/check/guards/stated-call';
import { SETS } from '../dispatch/check/guards/steps';
import { isDuration } from '../text/quantities';
import { unitCountedBy } from '../text/units';
import { contentWordsOf } from './cues';

/** Empty where there is none. */
export function leadOf(words: string): string {
  return /^(?:for|to|on|in|at|as|with|by|from)(?= )/i.exec(words)?.[0].toLowerCase() ?? '';
}

/** Which end of a move an argument is, where the action has both. */
export function sideOf(parameter: Parameter, { parameters }: Signature): 'from' | 'to' | undefined {
  const named = ({ key }: Parameter): 'from' | 'to' | undefined => {
    if (/\b(?:from|source|src|origin|old|start)\b/.test(wordsOf(key))) return 'from';
    return /\b(?:to|target|dest\w*|new|end)\b/.test(wordsOf(key)) ? 'to' : undefined;
  };
  const side = named(parameter);
  return side && parameters.some((other) => (named(other) ?? side) !== side) ? side : undefined;
}

export function isLength(parameter: Parameter): boolean {
  return isDuration(`1 ${unitCountedBy(parameter)?.name ?? ''}`);
}

/** "At 10" may be no length of time, where "for 10" is one. */
export function isUsualLead(words: string, parameter: Parameter, signature: Signature): boolean {
  const lead = leadOf(words);
  const isLabelled = contentWordsOf(words).some((word) =>
    contentWordsOf(meaningOf(parameter)).includes(word),
  );
  if (lead === '' || lead === sideOf(parameter, signature) || isLabelled) return true;
  if (parameter.type === 'date-range') return true;
  if (parameter.type === 'date') return /^(?:on|for|to|at|in)$/.test(lead);
  if (parameter.constants.length > 0 || parameter.format) return lead !== 'from' && lead !== 'by';
  return lead === 'to' ? SETS.test(purposeOf(signature)) : lead === 'for' && isLength(parameter);
}
