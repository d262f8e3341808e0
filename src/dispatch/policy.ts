import type { RegisteredAction } from '../actions/action';
import {
  ANSWER_FORMS,
  type ApprovalAnswer,
  type Approvers,
  combine,
  isApprovalAnswer,
} from '../actions/approval';
import type { Caller } from '../actions/caller';
import { whyNeverRoutable } from '../actions/paths';
import { copyToJudge, NotANumberError } from '../actions/shown';
import type { Signature } from '../actions/signature';
import type { Arguments } from '../actions/spec';
import {
  ALLOWED_ACTIONS,
  APPROVERS,
  CONFIRM_ACTIONS,
  MIN_CONFIDENCE,
  type RoutingSettings,
  TRUSTED_ACTIONS,
} from '../config/sections/routing';
import { invalidSettings } from '../config/settings';
import type { Logger } from '../logger';
import { didYouMean } from '../text/suggest';
import type { Thresholds } from './results';

/** How sure a model was. A call that is made by name has no such thing. */
export interface Certainty {
  readonly confidence: number;
  readonly uncalibrated: boolean;
  /** Some of the sentence is not honoured, for these reasons if a guard found it. */
  readonly doubts?: readonly string[] | undefined;
}

/** What the approval rules, in code and in the settings, ask of one call. */
export interface Ruling {
  readonly mustHold: boolean;
  readonly approvers: readonly Approvers[] | undefined;
}

/** What the settings and the approval rules say about each action. */
export class Policy {
  readonly warnings: readonly string[];
  readonly #allowed: ReadonlySet<string>;
  readonly #confirmed: ReadonlySet<string>;
  readonly #trusted: ReadonlySet<string>;

  /** Fails if a safeguard names no known action, since it would then guard nothing. */
  constructor(
    private readonly settings: RoutingSettings,
    actions: readonly RegisteredAction[],
    private readonly logger: Logger,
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
      ...[...settings.approversByAction.keys()].map((name) => [`${APPROVERS}.${name}`, [name]] as const),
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

  /** Undefined where the action's own rule throws or gives something else than an answer. */
  async rule(
    { name, approval }: RegisteredAction,
    args: Arguments,
    caller: Caller,
  ): Promise<Ruling | undefined> {
    let answer: unknown = approval ?? false;
    try {
      if (typeof approval === 'function')
        answer = await approval({ action: name, args: copyToJudge(args), caller: { ...caller } });
    } catch (error) {
      // Its message is left out, since it may quote an argument.
      const { name: thrown = 'a value' } = Object(error) as Partial<Error>;
      const cause = error instanceof NotANumberError ? ` ${error.message}` : '';
      this.logger.warn(`The approval rule of ${name} threw ${thrown}, which refuses the call.${cause}`);
      return undefined;
    }
    if (!isApprovalAnswer(answer)) {
      this.logger.warn(`The approval rule of ${name} must give ${ANSWER_FORMS}. The call is refused.`);
      return undefined;
    }
    return this.#rulingOf(name, answer);
  }

  /** What holds for every call of the action, whatever a function may add. */
  fixedRuling({ name, approval = false }: RegisteredAction): Ruling {
    return this.#rulingOf(name, typeof approval !== 'function' && approval);
  }

  #rulingOf(name: string, answer: ApprovalAnswer): Ruling {
    const inCode = typeof answer === 'object' ? [{ by: answer.by, count: answer.count ?? 1 }] : undefined;
    const inSettings = this.settings.approversByAction.get(name);
    const approvers = combine(inCode, inSettings && [inSettings]);
    return { mustHold: answer === true || approvers !== undefined, approvers };
  }
}

function adviceFor(name: string, known: ReadonlySet<string>): string {
  if (known.size === 0)
    return ' No action is registered: name its module with --import or default.import.applications.';
  if (/[\s;]/.test(name)) return ' Separate names with commas.';
  return didYouMean(name, known) || ' Register it, or remove the name.';
}
