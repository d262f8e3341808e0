import type { RegisteredAction } from '../actions/action';
import type { Caller } from '../actions/caller';
import { whyNeverRoutable } from '../actions/paths';
import type { Signature } from '../actions/signature';
import {
  ALLOWED_ACTIONS,
  CONFIRM_ACTIONS,
  MIN_CONFIDENCE,
  type RoutingSettings,
  TRUSTED_ACTIONS,
} from '../config/sections/routing';
import { invalidSettings } from '../config/settings';
import { didYouMean } from '../text/suggest';
import type { Thresholds } from './results';

/** How sure a model was. A call that is made by name has no such thing. */
export interface Certainty {
  readonly confidence: number;
  readonly uncalibrated: boolean;
  /** Some of the sentence is not honoured, for these reasons if a guard found it. */
  readonly doubts?: readonly string[] | undefined;
}

/** What the settings say about each action. It is pure: the same call always gets the same answer. */
export class Policy {
  readonly warnings: readonly string[];
  readonly #allowed: ReadonlySet<string>;
  readonly #confirmed: ReadonlySet<string>;
  readonly #trusted: ReadonlySet<string>;

  /** Fails if a safeguard names no known action, since it would then guard nothing. */
  constructor(
    private readonly settings: RoutingSettings,
    actions: readonly RegisteredAction[],
  ) {
    this.#allowed = new Set(settings.allowedActions.filter((name) => !whyNeverRoutable(name)));
    this.#confirmed = new Set(settings.confirmActions);
    this.#trusted = new Set(settings.trustedActions);
    this.warnings = settings.allowedActions.flatMap((name) => {
      const why = whyNeverRoutable(name);
      return why ? `${ALLOWED_ACTIONS} names ${name}, which is ${why} and is never routable.` : [];
    });

    const known = new Set(actions.map(({ name }) => name));
    const named: (readonly [key: string, names: Iterable<string>])[] = [
      [ALLOWED_ACTIONS, this.#allowed],
      [CONFIRM_ACTIONS, this.#confirmed],
      [TRUSTED_ACTIONS, this.#trusted],
      ...[...settings.minConfidenceByAction.keys()].map(
        (name) => [`${MIN_CONFIDENCE}.${name}`, [name]] as const,
      ),
    ];
    const problems = named.flatMap(([key, names]) =>
      [...names]
        .filter((name) => !known.has(name))
        .slice(0, 5)
        .map((name) => `${key} names "${name}", which is not a registered action.${adviceFor(name, known)}`),
    );
    if (problems.length > 0) throw invalidSettings(problems);
  }

  get allowsNothing(): boolean {
    return this.#allowed.size === 0;
  }

  isAllowlisted(name: string): boolean {
    return this.#allowed.has(name);
  }

  thresholdsFor(name: string | undefined): Thresholds {
    const { minConfidence, minConfidenceByAction, autoConfidence: auto } = this.settings;
    return {
      minimum: minConfidenceByAction.get(name ?? '') ?? minConfidence,
      ...(auto !== undefined && { auto }),
    };
  }

  mustHold({ name, effect }: Signature, caller: Caller, certainty?: Certainty): boolean {
    const { autoConfidence = 0, holdUncalibrated } = this.settings;
    const isGuarded = effect === 'destructive' || this.#confirmed.has(name);
    const isUntrusted = caller.agent && effect !== 'read' && !this.#trusted.has(name);
    const isDoubted =
      certainty && (certainty.confidence < autoConfidence || (certainty.uncalibrated && holdUncalibrated));
    return [caller.hold, isGuarded, isUntrusted, isDoubted, certainty?.doubts].some(Boolean);
  }
}

function adviceFor(name: string, known: ReadonlySet<string>): string {
  if (known.size === 0)
    return ' No action is registered: name its module with --import or default.import.applications.';
  if (/[\s;]/.test(name)) return ' Separate names with commas.';
  return didYouMean(name, known) || ' Register it, or remove the name.';
}
