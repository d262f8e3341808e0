import { RELATION_STRENGTH } from '../analysis/relations';
import { findGaps } from '../analysis/gaps';
import { findAllMentions } from '../analysis/constant-mentions';
import type { Match } from '../analysis/match';
import type { Token } from '../analysis/tokens';
import { type ProposedCall, verbOf } from '../proposed-call';
import { largest } from '../network/matrix';

/** What the call leaves unexplained. A word is strange if it is no value and the action's texts do not have it. */
export function leftovers({ match, holders, wanted }: ProposedCall): Record<string, number> {
  const { sentence, profile, relations, likeness } = match;
  const free = sentence.tokens.flatMap((token, index) => (holders[index] || !token.wordLike ? [] : [index]));
  const content = free.filter((index) => sentence.tokens[index]!.isContent);
  const strange = content.filter((index) => RELATION_STRENGTH[relations[index]!] === 0);
  const spare = findAllMentions(sentence, profile.parameters).filter(({ first }) => !holders[first]);
  const count = (indexes: readonly number[]): number => Math.log1p(Math.min(indexes.length, 8));
  return {
    strangeWords: count(strange),
    noStrangeWord: Number(strange.length === 0),
    strangeShare: strange.length / (content.length || 1),
    strangeVerbs: count(strange.filter((index) => sentence.tokens[index]!.operations.length > 0)),
    contraryVerb: Number(
      strange.includes(sentence.lead) && sentence.tokens[sentence.lead]!.operations.length > 0,
    ),
    besideValue: Number(strange.some((index) => holders[index - 1]?.claims ?? holders[index + 1]?.claims)),
    displacing: Number(strange.some((index) => displacedBy(match, index))),
    strangeLead: Number(strange.includes(sentence.lead)),
    strangest: sentence.vectors ? 2 * largest(strange.map((index) => 1 - likeness[index]!)) : 0,
    allStrange: Number(strange.length === content.length),
    spareValues: count(strange.filter((index) => sentence.looksLikeValue[index])),
    spareTimes: count(free.filter((index) => sentence.tokens[index]!.wordClass === 'time')),
    spareConstant: largest(spare.map(({ strength }) => strength)),
    spareWanted: largest(free.map((index) => wanted[index]!)),
    foreign: count(free.filter((index) => sentence.tokens[index]!.wordClass === 'foreign')),
  };
}

/**
 * The text of the action in which another word has this one's place: `north` in `open the north gate`, where the action
 * opens the south gate and the input never says `south`.
 */
export function displacedBy({ sentence: { tokens }, profile }: Match, index: number): string | undefined {
  const isSaid = ({ stem }: Token): boolean => tokens.some((token) => token.stem === stem);
  const text = profile.texts.findIndex((words) =>
    [-1, 1].some((step) => {
      const neighbour = tokens[index + step];
      const at = neighbour?.isContent ? words.findIndex(({ stem }) => stem === neighbour.stem) : -1;
      // The first word is the verb, and other features compare that.
      const displaced = at > 0 && at - step > 0 ? words[at - step] : undefined;
      return displaced?.isContent && !isSaid(displaced);
    }),
  );
  return ['name', 'description'][text];
}

/** Whether the words that ask for the action are its own, leaving aside values and remarks in other clauses. */
export function framing(call: ProposedCall): Record<string, number | boolean> {
  const { match, holders, answers } = call;
  const { sentence, profile, relations, offered } = match;
  const { tokens, clauses, lead, ruledOut } = sentence;
  const frame = tokens.flatMap(({ isContent }, index) =>
    isContent && !holders[index]?.claims && !ruledOut[index] ? index : [],
  );
  const strength = (index: number): number => RELATION_STRENGTH[relations[index]!];
  const verb = verbOf(call);
  const asking = frame.filter((index) => clauses[index] === clauses[verb]);
  const strange = asking.filter((index) => strength(index) === 0 && !holders[index]);
  const isOwnVerb = (index: number): boolean =>
    profile.verbs.some(({ token }) => token.stem === tokens[index]!.stem) ||
    tokens[index]!.operations.some((operation) => profile.operations.has(operation));
  const gaps = findGaps(match).tight;
  const isHeld = (index: number): boolean => holders[index] !== undefined;
  const required = answers.filter(
    ({ value, profile: { parameter } }) => value !== undefined && !parameter.optional,
  );
  return {
    strangeInClause: Math.log1p(Math.min(strange.length, 8)),
    clearClause: strange.length === 0,
    strangeObject: strange.some((index) => index > verb && holders[index + 1]?.place?.first === index + 1),
    othersWord: strange.some((index) => offered.shareUsing(tokens[index]!.stem) > 0),
    ownVerb: frame.some(isOwnVerb),
    ownLead: frame.includes(lead) && isOwnVerb(lead),
    writesWithoutVerb: !profile.onlyReads && !frame.some(isOwnVerb),
    leadIsValue: isHeld(lead),
    frameNames: frame.filter((index) => relations[index] === 'name').length / (profile.name.size || 1),
    frameOpposes: frame.some((index) => relations[index] === 'opposite' || relations[index] === 'excluded'),
    splitGap: gaps.some(({ first, last }) => isHeld(first) !== isHeld(last)),
    openGaps: Math.log1p(gaps.filter(({ first, last }) => !isHeld(first) && !isHeld(last)).length),
    required: Math.log1p(required.length),
    typed: Math.log1p(required.filter((answer) => answer.profile.form !== 'text').length),
  };
}
