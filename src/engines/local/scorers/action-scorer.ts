import { type Echo, ECHO_STRENGTH, echoOf } from '../analysis/echo';
import { findNamings } from '../analysis/namings';
import type { Candidate, Offer } from '../analysis/offer';
import { type Keyword, pairAt, type Profile } from '../analysis/profile';
import type { Sentence } from '../analysis/sentence';
import type { Token } from '../analysis/tokens';
import { Features } from '../network/features';
import { dot, largest, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';

const HIDDEN_UNITS = 16;

export type Measures = Record<string, number>;

/** A sentence beside one action that it may mean. */
export interface Match extends Candidate {
  readonly sentence: Sentence;
  readonly offer: Offer;
  /** By token. */
  readonly echoes: readonly Echo[];
  /** By token: its best cosine with a keyword of the action. Zeros without the encoder. */
  readonly likeness: readonly number[];
  /** Signs that this is the action, each of about the size of 1. */
  readonly measures: Measures;
}

export function matchActions(sentence: Sentence, offer: Offer): Match[] {
  return offer.shortlist(sentence).map(({ profile, overlap, closeness }) => {
    const echoes = sentence.tokens.map((token) => echoOf(token, profile));
    const likeness = sentence.tokens.map(() => 0);
    for (const { vector } of [...profile.keywords, ...profile.verbs]) {
      sentence
        .similarityTo(vector)
        ?.forEach((cosine, index) => (likeness[index] = Math.max(likeness[index]!, cosine)));
    }
    const match = { profile, overlap, closeness, sentence, offer, echoes, likeness, measures: {} };
    match.measures = Object.assign(wordMeasures(match), typeMeasures(match), meaningMeasures(match));
    return match;
  });
}

function wordMeasures({ sentence, profile, offer, echoes, overlap }: Match): Measures {
  const { tokens, looksLikeValue, lead } = sentence;
  let [weight, covered, distinctive, pairs, opposed, verbs] = [0.5, 0, 0, 0, 0, 0];
  tokens.forEach((token, index) => {
    if (profile.pairs.has(pairAt(tokens, index))) pairs++;
    if (!token.isContent) return;
    const importance = looksLikeValue[index] ? 0.25 : 1;
    const strength = importance * ECHO_STRENGTH[echoes[index]!];
    weight += importance;
    covered += strength;
    distinctive += strength * offer.rarityOf(token.stem) ** 2;
    if (echoes[index] === 'opposite' || echoes[index] === 'excluded') opposed = Math.max(opposed, importance);
    if (token.operations.length > 0) verbs = Math.max(verbs, strength);
  });
  const saying = ({ token: keyword }: Keyword): number => {
    let best = 0;
    for (let index = 0; index < tokens.length; index++) {
      best = Math.max(
        best,
        says(tokens[index]!, keyword, echoes[index]!) * (sentence.quoted[index] ? 0.3 : 1),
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
    example: largest(profile.examples.map((example) => sharedWords(tokens, example))),
    verbs,
    opposed,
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
  if (token.stem === keyword.stem || token.parts.includes(keyword.stem)) return 1;
  if (echo === 'none') return 0;
  if (echo === 'near' && token.bare.startsWith(keyword.bare.slice(0, 2))) return 0.7;
  return token.operations.some((operation) => keyword.operations.includes(operation)) ? 0.7 : 0;
}

function sharedWords(tokens: readonly Token[], example: readonly Token[]): number {
  let shared = 0;
  for (const { stem, isContent } of example) {
    if (tokens.some((token) => token.stem === stem)) shared += isContent ? 1 : 0.5;
  }
  return (2 * shared) / (tokens.length + example.length || 1);
}

/** Whether the sentence holds the sorts of value that the action takes, and no others. */
function typeMeasures({ sentence, profile }: Match): Measures {
  const has = {
    number: sentence.tokens.some(
      ({ shape, wordClass }) => shape === 'digits' || shape === 'figure' || wordClass === 'numeral',
    ),
    email: sentence.tokens.some(({ shape }) => shape === 'email'),
    time: sentence.tokens.some(({ wordClass }) => wordClass === 'time'),
  };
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
  const valueRuns = sentence.looksLikeValue.filter(
    (isValue, index) => isValue && !sentence.looksLikeValue[index - 1],
  );
  return {
    named: Math.min(named, 2),
    unnamed: Math.min(unnamed, 2),
    lacking: Math.min(lacking, 2),
    tooFewValues: Math.min(Math.max(0, required - named - valueRuns.length), 2) / 2,
    tooManyValues:
      required > 0 ? Math.min(Math.max(0, valueRuns.length - profile.parameters.length), 2) / 2 : 0,
    takesNumber: Number(has.number && takes.number),
    takesEmail: Number(has.email && takes.email),
    takesTime: Number(has.time && takes.time),
  };
}

function meaningMeasures({ sentence, profile, closeness, likeness }: Match): Measures {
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

export function describeAction(features: Features, { examples, parameters, onlyReads }: Profile): Features {
  return features
    .add('bias')
    .add('hasExamples', examples.length > 0)
    .add('onlyReads', onlyReads)
    .add('hasArguments', parameters.length > 0)
    .add(
      'needsArguments',
      parameters.some(({ parameter }) => !parameter.optional),
    );
}

export interface ActionInput {
  /** A row for each action: its measures, and how far each lies behind the best action's. */
  readonly measures: Features;
  /** A row for each action: its verb beside each word of the sentence. */
  readonly wordPairs: Features;
}

export function actionInput(matches: readonly Match[]): ActionInput {
  const names = Object.keys(matches[0]!.measures);
  const best = names.map((name) =>
    largest(
      matches.map(({ measures }) => measures[name]!),
      -Infinity,
    ),
  );
  const input = { measures: new Features(), wordPairs: new Features() };
  for (const { sentence, profile, echoes, measures } of matches) {
    const lead = sentence.tokens[sentence.lead];
    describeAction(input.measures, profile).addAll(measures);
    names.forEach((name, index) => input.measures.tagged('behind', name, best[index]! - measures[name]!));
    input.measures.tag('lead', echoes[sentence.lead] ?? '', lead?.operations.length ? 'verb' : '').endRow();
    const verb = profile.verbs[0]?.token;
    const operation = verb?.operations[0] ?? verb?.stem ?? '';
    sentence.tokens.forEach(({ stem }, index) => {
      if (!sentence.looksLikeValue[index]) input.wordPairs.tag('word', stem, operation);
    });
    input.wordPairs.endRow();
  }
  return input;
}

/** A score for each action. */
export function scoreActions(network: Network, { measures, wordPairs }: ActionInput): Matrix {
  return network.add(
    network.perceptron('action', measures, HIDDEN_UNITS, 1),
    network.embed('action.pairs', wordPairs, 1),
  );
}
