import { dot, largest } from '../network/matrix';
import { type Relation, RELATION_STRENGTH, relationOf } from './relations';
import { findMentions } from './constant-mentions';
import type { Candidate, ActionIndex } from './action-index';
import type { Keyword } from './profile';
import type { Sentence } from './sentence';
import type { Token } from './tokens';

/** A sentence beside one action that it may mean. */
export interface Match extends Candidate {
  readonly sentence: Sentence;
  readonly offered: ActionIndex;
  /** By token. */
  readonly relations: readonly Relation[];
  /** By token: its best cosine with a keyword of the action. Zeros without the encoder. */
  readonly likeness: readonly number[];
  readonly measures: Measures;
}

/** Signs that a sentence means an action, each of about the size of 1. */
type Measures = Record<string, number>;
type Comparison = Omit<Match, 'measures'>;

export function matchActions(sentence: Sentence, offered: ActionIndex): Match[] {
  return offered.shortlist(sentence).map(({ profile, overlap, closeness }) => {
    const { keywords, verbs } = profile;
    const cosines = [...keywords, ...verbs].map(({ vector }) => sentence.similarityTo(vector));
    const relations = sentence.tokens.map((token) => relationOf(token, profile));
    const likeness = sentence.tokens.map((_, index) => largest(cosines.map((row) => row?.[index] ?? 0)));
    const match = { profile, overlap, closeness, sentence, offered, relations, likeness };
    const measures = Object.assign(wordMeasures(match), typeMeasures(match), meaningMeasures(match));
    return Object.assign(match, { measures });
  });
}

function wordMeasures({ sentence, profile, offered, relations, overlap }: Comparison): Measures {
  const { tokens, looksLikeValue, ruledOut, lead } = sentence;
  let [weight, covered, distinctive, pairs, opposed, verbs, unwanted] = [0.5, 0, 0, 0, 0, 0, 0];
  // The same outside remarks, whose words often belong to another action.
  let [askingWeight, askingCovered] = [0.5, 0];
  tokens.forEach((token, index) => {
    if (profile.pairs.has(token.pair)) pairs++;
    if (!token.isContent) return;
    const importance = looksLikeValue[index] ? 0.25 : 1;
    const strength = importance * RELATION_STRENGTH[relations[index]!];
    if (ruledOut[index]) {
      if (relations[index] === 'name' || token.operations.length > 0) unwanted += strength;
      return;
    }
    weight += importance;
    covered += strength;
    if (!sentence.telling[index])
      [askingWeight, askingCovered] = [askingWeight + importance, askingCovered + strength];
    if (strength > 0) distinctive += strength * offered.rarityOf(token.stem) ** 2;
    if (relations[index] === 'opposite' || relations[index] === 'excluded')
      opposed = Math.max(opposed, importance);
    if (token.operations.length > 0) verbs = Math.max(verbs, strength);
  });
  const saying = ({ token: keyword }: Keyword): number =>
    largest(
      tokens.map(
        (token, index) =>
          says(token, keyword, relations[index]!) * (sentence.quoted[index] || ruledOut[index] ? 0.3 : 1),
      ),
    );
  const name = profile.keywords.filter(({ inName }) => inName);
  const object = name.filter(({ token }) => token.stem !== profile.verbs[0]?.token.stem);
  const leadToken = tokens[lead];
  return {
    words: 3 * overlap.words,
    described: 2 * overlap.described,
    letters: 2 * overlap.letters,
    covered: covered / weight,
    distinctive: Math.log1p(distinctive),
    pairs: Math.log1p(pairs) / 2,
    name: mean(name.map(saying)),
    object: mean(object.map(saying)),
    description: mean(profile.keywords.map(saying)),
    example: largest(profile.examples.map((example) => sharedWords(sentence, example))),
    verbs,
    asking: askingCovered / askingWeight,
    opposed,
    unwanted: Math.min(unwanted, 2),
    lead: RELATION_STRENGTH[relations[lead] ?? 'none'],
    leadIsVerb: Number(profile.verbs.some(({ token }) => token.stem === leadToken?.stem)),
    leadOperation: Number(
      leadToken?.operations.some((operation) => profile.operations.has(operation)) ?? false,
    ),
    asksReader: Number(sentence.isQuestion && profile.onlyReads),
    asksLikeExamples: sentence.isQuestion ? profile.questionShare : 0,
  };
}

function says(token: Token, keyword: Token, relation: Relation): number {
  if (relation === 'none' && token.parts.length === 0) return 0;
  if (token.stem === keyword.stem || token.parts.includes(keyword.stem)) return 1;
  if (relation === 'near' && token.bare.startsWith(keyword.bare.slice(0, 2))) return 0.7;
  return token.operations.some((operation) => keyword.operations.includes(operation)) ? 0.7 : 0;
}

function sharedWords({ tokens }: Sentence, example: readonly Token[]): number {
  const found = example.filter(({ stem }) => tokens.some((token) => token.stem === stem));
  const shared = found.reduce((sum, { isContent }) => sum + (isContent ? 1 : 0.5), 0);
  return (2 * shared) / (tokens.length + example.length || 1);
}

/** Whether the sentence holds the sorts of value that the action takes, and no others. */
function typeMeasures({ sentence, profile }: Comparison): Measures {
  const { tokens, looksLikeValue } = sentence;
  const valueRuns = looksLikeValue.filter((isValue, index) => isValue && !looksLikeValue[index - 1]).length;
  const sorts = new Set(tokens.flatMap(({ shape, wordClass }) => [shape, wordClass]));
  const hasNumber = sorts.has('digits') || sorts.has('figure') || sorts.has('numeral');
  const numbers = tokens.filter(({ shape }) => shape === 'digits' || shape === 'figure').length;
  const numbersNeeded = profile.parameters.filter(
    ({ form, parameter }) => form === 'number' && !parameter.optional,
  ).length;
  const takes = { number: false, email: false, time: false };
  let [named, unnamed, lacking, required] = [0, 0, 0, 0];
  for (const candidate of profile.parameters) {
    const { parameter, form, kinds, keyKinds, constants } = candidate;
    const isNumber = form === 'number';
    const isEmail = parameter.format === 'email' || keyKinds.includes('email');
    const isTime = form === 'date' || kinds.includes('day') || kinds.includes('time');
    takes.number ||= isNumber || isTime || kinds.includes('identifier');
    takes.email ||= isEmail || kinds.includes('email');
    takes.time ||= isTime;
    const strength = largest(findMentions(sentence, candidate).map((mention) => mention.strength));
    named += strength;
    if (parameter.optional) continue;
    required++;
    if (constants.length > 0) unnamed += 1 - strength;
    if ((isNumber && !hasNumber) || (isEmail && !sorts.has('email'))) lacking++;
  }
  return {
    named: Math.min(named, 2),
    unnamed: Math.min(unnamed, 2),
    lacking: Math.min(lacking, 2),
    tooFewValues: Math.min(Math.max(0, required - named - valueRuns), 2) / 2,
    tooManyValues: required > 0 ? Math.min(Math.max(0, valueRuns - profile.parameters.length), 2) / 2 : 0,
    numbersApart: Math.min(Math.abs(numbers - numbersNeeded), 2) / 2,
    takesNumber: Number(hasNumber && takes.number),
    takesEmail: Number(sorts.has('email') && takes.email),
    takesTime: Number(sorts.has('time') && takes.time),
  };
}

function meaningMeasures({ sentence, profile, closeness, likeness }: Comparison): Measures {
  if (!sentence.vectors || !profile.vectors) return {};
  const { whole, frame } = sentence.vectors;
  const { name, description, examples, centre } = profile.vectors;
  const byExample = examples.map((example) => dot(whole, example)).sort((a, b) => b - a);
  const bestFor = ({ vector }: Keyword): number => largest(sentence.similarityTo(vector)!);
  const ofName = profile.keywords.filter(({ inName }) => inName).map(bestFor);
  const isPlain = (_: number, index: number): boolean =>
    sentence.tokens[index]!.isContent && !sentence.looksLikeValue[index];
  const measures: Measures = {
    centre: closeness,
    nameMeaning: dot(whole, name),
    descriptionMeaning: dot(whole, description),
    bestExample: byExample[0] ?? 0,
    secondExample: byExample[1] ?? byExample[0] ?? 0,
    frameCentre: dot(frame, centre),
    frameName: dot(frame, name),
    frameDescription: dot(frame, description),
    frameExample: largest(examples.map((example) => dot(frame, example))),
    argumentMeaning: largest(profile.parameters.map(({ vectors }) => dot(whole, vectors!.whole))),
    nameWords: mean(ofName),
    weakestNameWord: Math.min(...ofName, 1),
    keywords: mean(profile.keywords.map(bestFor)),
    likeness: mean(likeness.filter(isPlain)),
    bestLikeness: largest(likeness),
    verbMeaning: largest(profile.verbs.map(bestFor)),
    leadMeaning: largest(
      profile.verbs.map(({ vector }) => sentence.similarityTo(vector)![sentence.lead] ?? 0),
    ),
  };
  // Cosines differ by tenths where the other measures differ by wholes.
  for (const key in measures) measures[key]! *= 3;
  return measures;
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
