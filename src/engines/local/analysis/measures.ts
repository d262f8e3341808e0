import { dot, largest } from '../network/matrix';
import { type Echo, ECHO_STRENGTH } from './echo';
import { findNamings } from './namings';
import type { Candidate, Offer } from './offer';
import type { Keyword } from './profile';
import type { Sentence } from './sentence';
import type { Token } from './tokens';

export interface Comparison extends Candidate {
  readonly sentence: Sentence;
  readonly offer: Offer;
  /** By token. */
  readonly echoes: readonly Echo[];
  /** By token: its best cosine with a keyword of the action. Zeros without the encoder. */
  readonly likeness: readonly number[];
}

/** Signs that a sentence means an action, each of about the size of 1. */
export type Measures = Record<string, number>;

export function measure(comparison: Comparison): Measures {
  return Object.assign(wordMeasures(comparison), typeMeasures(comparison), meaningMeasures(comparison));
}

function wordMeasures({ sentence, profile, offer, echoes, overlap }: Comparison): Measures {
  const { tokens, looksLikeValue, ruledOut, lead } = sentence;
  let [weight, covered, distinctive, pairs, opposed, verbs, unwanted] = [0.5, 0, 0, 0, 0, 0, 0];
  tokens.forEach((token, index) => {
    if (profile.pairs.has(token.pair)) pairs++;
    if (!token.isContent) return;
    const importance = looksLikeValue[index] ? 0.25 : 1;
    const strength = importance * ECHO_STRENGTH[echoes[index]!];
    if (ruledOut[index]) {
      if (echoes[index] === 'name' || token.operations.length > 0) unwanted += strength;
      return;
    }
    weight += importance;
    covered += strength;
    if (strength > 0) distinctive += strength * offer.rarityOf(token.stem) ** 2;
    if (echoes[index] === 'opposite' || echoes[index] === 'excluded') opposed = Math.max(opposed, importance);
    if (token.operations.length > 0) verbs = Math.max(verbs, strength);
  });
  const saying = ({ token: keyword }: Keyword): number => {
    let best = 0;
    for (let index = 0; index < tokens.length; index++) {
      best = Math.max(
        best,
        says(tokens[index]!, keyword, echoes[index]!) * (sentence.quoted[index] || ruledOut[index] ? 0.3 : 1),
      );
    }
    return best;
  };
  let [name, nameSize, object, objectSize, description] = [0, 0, 0, 0, 0];
  for (const keyword of profile.keywords) {
    const said = saying(keyword);
    description += said / profile.keywords.length;
    if (!keyword.inName) continue;
    name += said;
    nameSize++;
    if (keyword.token.stem === profile.verbs[0]?.token.stem) continue;
    object += said;
    objectSize++;
  }
  const leadToken = tokens[lead];
  return {
    words: 3 * overlap.words,
    described: 2 * overlap.described,
    letters: 2 * overlap.letters,
    covered: covered / weight,
    distinctive: Math.log1p(distinctive),
    pairs: Math.log1p(pairs) / 2,
    name: name / (nameSize || 1),
    object: object / (objectSize || 1),
    description,
    example: largest(profile.examples.map((example) => sharedWords(sentence, example))),
    verbs,
    opposed,
    unwanted: Math.min(unwanted, 2),
    lead: ECHO_STRENGTH[echoes[lead] ?? 'none'],
    leadIsVerb: Number(profile.verbs.some(({ token }) => token.stem === leadToken?.stem)),
    leadOperation: Number(
      leadToken?.operations.some((operation) => profile.operations.has(operation)) ?? false,
    ),
    asksReader: Number(sentence.isQuestion && profile.onlyReads),
    asksLikeExamples: sentence.isQuestion ? profile.questionShare : 0,
  };
}

function says(token: Token, keyword: Token, echo: Echo): number {
  if (echo === 'none' && token.parts.length === 0) return 0;
  if (token.stem === keyword.stem || token.parts.includes(keyword.stem)) return 1;
  if (echo === 'near' && token.bare.startsWith(keyword.bare.slice(0, 2))) return 0.7;
  return token.operations.some((operation) => keyword.operations.includes(operation)) ? 0.7 : 0;
}

function sharedWords({ tokens, stems }: Sentence, example: readonly Token[]): number {
  let shared = 0;
  for (const { stem, isContent } of example) {
    if (stems.has(stem)) shared += isContent ? 1 : 0.5;
  }
  return (2 * shared) / (tokens.length + example.length || 1);
}

/** Whether the sentence holds the sorts of value that the action takes, and no others. */
function typeMeasures({ sentence, profile }: Comparison): Measures {
  const { has, valueRuns } = sentence;
  const takes = { number: false, email: false, time: false };
  let [named, unnamed, lacking, required] = [0, 0, 0, 0];
  for (const candidate of profile.parameters) {
    const { parameter, kinds, keyKinds, constants } = candidate;
    const isNumber = parameter.type === 'number' || parameter.type === 'integer';
    const isEmail = parameter.format === 'email' || keyKinds.includes('email');
    const isTime = parameter.type === 'date' || kinds.includes('day') || kinds.includes('time');
    takes.number ||= isNumber || isTime || kinds.includes('identifier');
    takes.email ||= isEmail || kinds.includes('email');
    takes.time ||= isTime;
    const strength = largest(findNamings(sentence, candidate).map((naming) => naming.strength));
    named += strength;
    if (parameter.optional) continue;
    required++;
    if (constants.length > 0) unnamed += 1 - strength;
    if ((isNumber && !has.number) || (isEmail && !has.email)) lacking++;
  }
  return {
    named: Math.min(named, 2),
    unnamed: Math.min(unnamed, 2),
    lacking: Math.min(lacking, 2),
    tooFewValues: Math.min(Math.max(0, required - named - valueRuns), 2) / 2,
    tooManyValues: required > 0 ? Math.min(Math.max(0, valueRuns - profile.parameters.length), 2) / 2 : 0,
    takesNumber: Number(has.number && takes.number),
    takesEmail: Number(has.email && takes.email),
    takesTime: Number(has.time && takes.time),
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
