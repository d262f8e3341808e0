/**
 *     sentence → offer → engine.read → check → prepare → decide
 *     call by name ────────────────────────────┘
 *
 * Everything up to the decision. Nothing here runs an action or stores a call.
 */
import type { RegisteredAction } from '../actions/action';
import type { Approvers } from '../actions/approval';
import type { Caller } from '../actions/caller';
import { matchPath, mergeTexts } from '../actions/paths';
import { copyToJudge } from '../actions/shown';
import type { Signature } from '../actions/signature';
import { parseValues, type Unchecked } from '../actions/values';
import { type Settings, valueContext } from '../config/settings';
import type { Engine } from '../engines/engine';
import { asTaught } from '../engines/taught';
import { DispatcherError, throwIfAborted } from '../errors';
import { traced } from '../events/tracing';
import type { Access, Offer } from './access';
import { type CheckedReading, checkReading } from './check/reading';
import type { Certainty, Policy } from './policy';
import { prepare, type Prepared, type Runnable, valuesOf } from './prepare';
import * as refusals from './refusals';
import type { Executed, Interpretation, Refusal, Rejected } from './results';
import { requireWellFormed } from './check/well-formed';

/** Both are absent from a call by name. */
interface FromSentence {
  readonly input?: string;
  readonly reading?: Heard;
}

export type Heard = CheckedReading & { readonly certainty: Certainty };

export interface Accepted extends FromSentence {
  readonly decision: 'EXECUTE' | 'CONFIRM';
  readonly call: Runnable;
  /** Who has to agree, if not the requester. */
  readonly approvers?: readonly Approvers[] | undefined;
  /** Set where the call is a plan. */
  readonly steps?: readonly Accepted[];
  readonly refusal?: undefined;
}

interface Refused extends FromSentence {
  readonly decision: 'REJECT';
  readonly call?: Prepared;
  readonly approvers?: undefined;
  readonly refusal: Refusal;
}

export type Assessment = Accepted | Refused;

/** How a call came about, where that is more than its caller naming it. */
interface Origin {
  readonly certainty?: Certainty | undefined;
  /** Set where the caller is approving this other person's call. */
  readonly requester?: Caller | undefined;
}

export class Pipeline {
  constructor(
    private readonly settings: Settings,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly engine: () => Promise<Engine>,
  ) {}

  async sentence(input: string, caller: Caller): Promise<Assessment> {
    const { maxInputLength } = this.settings.routing;
    if (typeof input !== 'string') throw new DispatcherError('INVALID_INPUT', 'The input must be text.');
    if (input.length > maxInputLength) return refused(refusals.inputTooLong(maxInputLength));
    if (input.trim() === '')
      throw new DispatcherError('INVALID_INPUT', 'The input is blank. Say what should be done.');

    const offer = await this.access.offer(caller);
    if (offer.readable.length === 0) return refused(this.access.whyNoOffer(caller));

    const reading = await this.read(input, offer, caller);
    const { signature, draft, veto, certainty } = reading;
    const action = signature && this.access.find(signature.name, caller);
    if (!action) return { ...refused(veto ?? refusals.NOT_ALLOWLISTED), reading, input };

    const asked = { ...caller, action: action.name };
    const call = await prepare(
      action,
      signature,
      { ...draft, veto },
      asked,
      valueContext(this.settings, caller.now),
    );
    return { ...(await this.#decide(action, call, caller, { certainty })), reading, input };
  }

  /** The one place where an engine is asked. */
  async read(input: string, { readable: actions, byName }: Offer, caller: Caller): Promise<Heard> {
    const engine = await this.engine();
    const conventions = valueContext(this.settings, caller.now);
    const { setThreshold } = this.settings.routing;
    const { signal, queueKey = JSON.stringify([caller.tenant, caller.principal]) } = caller;
    const answer: unknown = await traced('typesafe.engine', { 'typesafe.engine': engine.name }, () =>
      engine.read({ input, actions, conventions, queueKey, signal }),
    );
    throwIfAborted(caller.signal);
    requireWellFormed(answer, engine.name);

    const taught = asTaught(answer, { input, actions, conventions });
    const reading = checkReading(taught, (name) => byName.get(name), { input, conventions, setThreshold });
    const doubts = reading.unhonoured.length > 0 ? reading.doubts : undefined;
    return {
      ...reading,
      certainty: { confidence: reading.confidence, uncalibrated: engine.uncalibrated ?? false, doubts },
    };
  }

  callByName(name: string, args: unknown, caller: Caller): Promise<Assessment> {
    const values = recordOf(args);
    return this.call(this.access.find(name, caller), () => ({ values, problems: [] }), caller);
  }

  callByPath(path: string, fields: unknown, caller: Caller): Promise<Assessment> {
    const match = matchPath(path, this.access.routes(caller));
    const context = valueContext(this.settings, caller.now);
    return this.call(
      match?.action,
      (signature) => parseValues(signature, mergeTexts(match?.texts ?? {}, recordOf(fields)), context),
      caller,
    );
  }

  /** `valuesFor` is asked once the signature, with this caller's choices, is known. */
  async call(
    action: RegisteredAction | undefined,
    valuesFor: (signature: Signature) => Unchecked,
    caller: Caller,
    origin: Origin = {},
  ): Promise<Assessment> {
    if (!action) return refused(refusals.NOT_ALLOWLISTED);
    if (!(await this.access.permits(action, caller, undefined, origin.requester?.principal)))
      return refused(refusals.FORBIDDEN);
    const asked = { ...caller, action: action.name };
    const signature = await action.signatureFor(asked);
    const call = await prepare(action, signature, valuesFor(signature), asked, valueContext(this.settings));
    return this.#decide(action, call, caller, origin);
  }

  explain({ decision, call, refusal, reading, approvers }: Assessment): Interpretation {
    const action = call?.signature.name;
    return {
      decision,
      action: action ?? null,
      ...(call ? valuesOf(call) : { arguments: {} }),
      confidence: 0,
      ...provenanceOf(reading),
      ...refusal,
      ...unhonouredIn(reading),
      ranking: reading?.ranking ?? [],
      judgements: reading?.judgements ?? [],
      thresholds: this.policy.thresholdsFor(action),
      ...(approvers && { approvers }),
    };
  }

  async #decide(
    action: RegisteredAction,
    call: Prepared,
    caller: Caller,
    { certainty, requester }: Origin,
  ): Promise<Assessment> {
    const { signature, shown } = call;
    if (call.refusal) return refused(call.refusal, call);

    const { minimum } = this.policy.thresholdsFor(signature.name);
    if (certainty && certainty.confidence < minimum)
      return refused(refusals.ambiguous(certainty.confidence, minimum, certainty.doubts), call);

    const args = copyToJudge(shown);
    if (!(await this.access.permits(signature, caller, args, requester?.principal)))
      return refused(refusals.FORBIDDEN, call);

    const ruling = await this.policy.rule(action, shown, requester ?? caller);
    if (!ruling) return refused(refusals.RULE_FAILED, call);
    const isHeld = ruling.mustHold || this.policy.mustHold(signature, caller, certainty);
    return { decision: isHeld ? 'CONFIRM' : 'EXECUTE', call, approvers: ruling.approvers };
  }
}

export function toRejected({ call, reading }: Assessment, refusal: Refusal): Rejected {
  // The nearest action is not what was asked for, so it is left to the ranking.
  const best = refusal.code === 'NO_MATCH' ? undefined : call;
  return {
    status: 'REJECTED',
    ...refusal,
    ...(best && { action: best.signature.name, ...valuesOf(best), ...provenanceOf(reading) }),
    ...(reading && { ranking: reading.ranking }),
    ...unhonouredIn(reading),
  };
}

function unhonouredIn(reading: CheckedReading | undefined): Pick<Rejected, 'unhonoured'> {
  return reading?.unhonoured.length ? { unhonoured: reading.unhonoured } : {};
}

/** What a result says about the reading that a call came from. */
export type Provenance = Pick<Executed, 'confidence' | 'model'>;

export function provenanceOf({ confidence, model }: Provenance = {}): Provenance {
  return confidence === undefined ? {} : { confidence, model };
}

function refused(refusal: Refusal, call?: Prepared): Assessment {
  return { decision: 'REJECT', refusal, call };
}

export function recordOf(args: unknown = {}): Record<string, unknown> {
  if (typeof args === 'object' && args !== null && !(Symbol.iterator in args)) return { ...args };
  throw new DispatcherError('INVALID_INPUT', 'The arguments must be an object, keyed by argument.');
}
