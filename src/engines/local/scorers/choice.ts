import type { ParameterProfile } from '../analysis/parameter-profile';
import type { Place } from '../analysis/sentence';
import type { Features } from '../network/features';

export interface Choice {
  /** A constant's name, or a boolean. */
  readonly value: string | boolean;
  /** The words that suggest it, where any do. */
  readonly place?: Place | undefined;
  /** How surely those words do. */
  readonly strength: number;
}

export interface ChoiceQuestion {
  readonly profile: ParameterProfile;
  readonly choices: readonly Choice[];
  /** A row for each choice. */
  readonly features: Features;
}
