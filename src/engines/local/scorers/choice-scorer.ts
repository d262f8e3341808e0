import { takesSpan, typeOf } from '../../../actions/types';
import type { Match } from '../analysis/match';
import type { ParameterProfile } from '../analysis/parameter-profile';
import type { Place } from '../analysis/sentence';
import type { Features } from '../network/features';
import type { Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { askConstant } from './constant-features';
import { askFlag } from './flag-features';

const HIDDEN_UNITS = 24;

export interface Choice {
  /** A constant's name, or a boolean. */
  readonly value: string | boolean;
  /** The words that suggest it, where any do. */
  readonly place?: Place | undefined;
  /** How surely those words do. */
  readonly strength: number;
  readonly isPart?: boolean;
  /** The argument's own texts speak against it, whatever its score. */
  readonly isRuledOut?: boolean;
}

export interface ChoiceQuestion {
  readonly profile: ParameterProfile;
  readonly choices: readonly Choice[];
  /** A row for each choice. */
  readonly features: Features;
}

export function isFlag({ parameter }: ParameterProfile): boolean {
  return typeOf(parameter).reading === 'flag';
}

/** One for each argument that is an enum, a set, a list or a boolean. */
export function choiceQuestions(match: Match): ChoiceQuestion[] {
  return match.profile.parameters
    .filter(({ parameter }) => !takesSpan(parameter))
    .map((profile) => (isFlag(profile) ? askFlag : askConstant)(match, profile));
}

/** A score for each choice, where "not stated" scores 0. */
export function scoreChoices(network: Network, { profile, features }: ChoiceQuestion): Matrix {
  const name = isFlag(profile) ? 'flag' : 'constant';
  return network.perceptron(name, features, HIDDEN_UNITS, 1);
}
