import type { Match } from '../analysis/match';
import type { Profile } from '../analysis/profile';
import { Features } from '../network/features';
import { largest, type Matrix, softmax } from '../network/matrix';
import type { Network } from '../network/network';

const HIDDEN_UNITS = 16;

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
  for (const { sentence, profile, relations, measures } of matches) {
    const lead = sentence.tokens[sentence.lead];
    describeAction(input.measures, profile).addAll(measures);
    names.forEach((name, index) => input.measures.tagged('behind', name, best[index]! - measures[name]!));
    input.measures
      .tag('lead', relations[sentence.lead] ?? '', lead?.operations.length ? 'verb' : '')
      .endRow();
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

export interface Ranked {
  readonly match: Match;
  readonly probability: number;
  /** The same from the fitted weights alone. */
  readonly fittedProbability: number;
}

/** Best first. `closenessWeight` lets an encoder that the weights do not know have a say. */
export function rankActions(network: Network, matches: readonly Match[], closenessWeight = 0): Ranked[] {
  const scores = scoreActions(network, actionInput(matches)).data;
  const fitted = softmax(scores);
  return softmax(matches.map(({ closeness }, index) => scores[index]! + closenessWeight * closeness))
    .map((probability, index) => ({ match: matches[index]!, probability, fittedProbability: fitted[index]! }))
    .sort((a, b) => b.probability - a.probability);
}
