import type { Match } from '../analysis/match';
import { takesSpan } from '../analysis/span-candidates';
import type { Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import type { ChoiceQuestion } from './choice';
import { askConstant } from './constant-features';
import { askFlag } from './flag-features';

const HIDDEN_UNITS = 24;

/** One for each argument that is an enum, a set, a list or a boolean. */
export function choiceQuestions(match: Match): ChoiceQuestion[] {
  return match.profile.parameters
    .filter(({ parameter }) => !takesSpan(parameter))
    .map((profile) => (profile.parameter.type === 'boolean' ? askFlag : askConstant)(match, profile));
}

/** A score for each choice, where "not stated" scores 0. */
export function scoreChoices(network: Network, { profile, features }: ChoiceQuestion): Matrix {
  const name = profile.parameter.type === 'boolean' ? 'flag' : 'constant';
  return network.perceptron(name, features, HIDDEN_UNITS, 1);
}
