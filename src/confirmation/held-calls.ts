import { randomUUID } from 'node:crypto';

import { type Approvers, combine } from '../actions/approval';
import type { Page } from '../stores/collection';
import { CallStore, type CallStoreOptions, type KeptOutcome, type StepDetails } from './call-store';
import {
  abandoned,
  type CallStatus,
  type DecidedCall,
  type Decision,
  type Ending,
  type Entry,
  type FinishedCall,
  type HeldCall,
  type HoldRequest,
  type ListedCall,
  type PendingCall,
  stageOf,
  type Step,
  stepOutcomesOf,
} from './held-call';
import * as refusals from './refusals';
import { barTo, isConcerned, type Person, stillNeeded, withApproval } from './standing';
import { type Proceed, Supervisor } from './supervisor';
import { Sweeper } from './sweeper';

export type { CallStatus, DecidedCall, FinishedCall, HeldCall, HoldRequest, PendingCall } from './held-call';

const MAX_LISTED_PENDING = 100_000;
const MAX_LISTED_HISTORY = 1000;
const MAX_LISTED_DECIDED = 100;
/** How often an inbox reads on to fill a page that has something in it. */
const MAX_TOP_UPS = 5;
/** The last moment that a `Date` can hold. */
const END_OF_TIME = 8.64e15;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export interface HeldCallsOptions extends CallStoreOptions {
  /** Zero or less expires at once. */
  readonly timeoutSeconds: number;
  readonly approvalTimeoutSeconds: number;
  /** Zero or less never sweeps. */
  readonly sweepIntervalSeconds: number;
  /** Zero is no limit. */
  readonly maxPendingPerPrincipal: number;
}

/** Told which call was meant, also where the person is then refused. */
type OnFound = (call: Pick<HeldCall, 'id' | 'action' | 'principal'>) => void;
type Move = [Step, StepDetails];

/** A call that has passed its checks again. */
export interface Checked<T> {
  /** Whom the rules ask for now. They can add to the call's own, and take none away. */
  readonly approvers: readonly Approvers[] | undefined;
  /** Called once everyone has agreed. If it throws, nothing has changed. */
  readonly beforeClaim?: (call: HeldCall) => Promise<void>;
  /** Called only by the one request that wins the claim. */
  readonly run: (call: HeldCall, proceed: Proceed) => Promise<T>;
  /** Called after an approval that was not the last. */
  readonly wait: (call: HeldCall) => T;
}

/** Calls that wait for people. Each runs at most once, when its requester has confirmed or its approvers agree. */
export class HeldCalls {
  readonly #calls: CallStore;
  readonly #supervisor: Supervisor;
  readonly #sweeper: Sweeper;

  constructor(private readonly options: HeldCallsOptions) {
    this.#calls = new CallStore(options);
    this.#supervisor = new Supervisor(this.#calls, options.logger);
    this.#sweeper = new Sweeper(this.#calls, options);
  }

  /**
   * Resolves once the call is stored, so any instance can confirm it straight away. Given the `id` of a hold
   * that may have got through, it finds that call, or what is left of it, and holds nothing new.
   */
  async hold(request: HoldRequest, id?: string): Promise<Pick<HeldCall, 'id' | 'expiresAt'>> {
    const ended = id && (await this.#calls.outcomeOf(id));
    if (ended) return ended;
    const { maxPendingPerPrincipal: limit } = this.options;
    const call = this.#newCall(request, id);
    const held = (await this.#calls.open(call, limit)) ? call : id && (await this.#calls.find(id))?.call;
    if (!held) throw refusals.tooManyWaiting(limit);
    this.#sweeper.sweepOnce();
    return held;
  }

  /** The call, for a person whom it concerns. To another tenant it does not exist. */
  async find(typedId: unknown, person: Person, onFound?: OnFound): Promise<Entry> {
    const entry = await this.#locate(typedId, person, onFound);
    if ('outcome' in entry) throw refusals.tooLate(entry, entry.outcome, entry);

    // While the call that it replaces still carries a copy, that could bring it back after it has run.
    const replaced = entry.call.replaces && (await this.#calls.find(entry.call.replaces));
    if (replaced) await this.#calls.move(replaced, 'hand-over');
    return entry;
  }

  async status(typedId: unknown, person: Person): Promise<CallStatus> {
    const found = await this.#locate(typedId, person);
    if ('outcome' in found)
      return { state: found.outcome, approvers: found.approvers, steps: found.steps, ...whoAndWhy(found) };
    // Only the write settles it: a confirm that came just in time may win.
    if (stageOf(found) === 'overdue' && !(await this.#calls.move(found, 'expire')))
      return this.status(typedId, person);
    const { approvers, approvals } = found.call;
    const state = refusals.outcomeAt(stageOf(found)) ?? 'WAITING';
    return {
      state,
      approvers,
      approvals,
      steps: stepOutcomesOf(found.call),
      ...whoAndWhy(found.state === 'finished' ? found.ending : found.decision),
    };
  }

  /** The requester's confirmation, or one approval. If `checkAgain` throws, nothing has changed. */
  async confirm<T>(
    entry: Entry,
    person: Person,
    checkAgain: (call: HeldCall) => Promise<Checked<T>>,
  ): Promise<T> {
    await this.requireWaiting(entry);
    requireStanding(entry.call, person);
    // A copy, so that an action which changes its arguments cannot change the audit trail.
    const checked = await checkAgain(structuredClone(entry.call));
    const approvers = combine(entry.call.approvers, checked.approvers);
    if (approvers?.length !== entry.call.approvers?.length)
      await this.#calls.inbox.add({ ...entry.call, approvers });

    const moved = await this.#decide(entry, async (latest) => {
      requireStanding(latest, person);
      const call = approvers
        ? withApproval({ ...latest, approvers: combine(latest.approvers, approvers) }, person)
        : latest;
      const isAgreed = stillNeeded(call).length === 0;
      if (isAgreed) await checked.beforeClaim?.(call);
      return [isAgreed ? 'confirm' : 'approve', { call, decision: decisionBy(person) }];
    });
    if (moved.state === 'waiting') return checked.wait(moved.call);
    return this.#supervisor.run(moved, (proceed) => checked.run(moved.call, proceed));
  }

  /**
   * Resolves only if the call has not run and never will. An interrupted call may have run, so its requester's
   * reject dismisses it and still throws `PENDING_CONFLICT`. Only the requester has it listed, so an approver's or
   * an agent's leaves it there.
   */
  async reject(entry: Entry, person: Person, reason?: string): Promise<void> {
    const mayDismiss = !person.agent && person.principal === entry.call.principal;
    if (mayDismiss && (await this.#calls.move(entry, 'dismiss'))) throw new refusals.Dismissal(entry.call);
    await this.#decide(entry, () => ['reject', { decision: { ...decisionBy(person), reason } }]);
  }

  /** Ends the call and holds `request` in its place: both, or neither. */
  async amend(entry: Entry, person: Person, request: HoldRequest): Promise<HeldCall> {
    const { id, epoch, amendedBy = [] } = entry.call;
    const amended = { ...request, replaces: id, amendedBy: [...new Set([...amendedBy, person.principal])] };
    const successor = { ...this.#newCall(amended), epoch };
    const decision = { ...decisionBy(person), replacedBy: successor.id };
    await this.#calls.handOver(
      await this.#decide(entry, () => ['amend', { decision, successor }]),
      successor,
    );
    return successor;
  }

  async requireWaiting(entry: Entry): Promise<void> {
    if (stageOf(entry) !== 'waiting') await this.#refuse(entry);
  }

  /** The person's own unfinished calls, newest first. */
  async pending(person: Person): Promise<PendingCall[]> {
    // In the order of a call's life, so that one which is claimed meanwhile is seen twice and not missed.
    const waiting = await this.#calls.list(person, 'waiting', MAX_LISTED_PENDING);
    if (await this.#rescue(waiting)) return this.pending(person);
    const running = await this.#calls.list(person, 'running', MAX_LISTED_PENDING);
    this.#sweeper.sweepOnce();
    const latest = new Map([...waiting, ...running].map((entry) => [entry.call.id, entry]));
    return [...latest.values()]
      .filter((entry) => stageOf(entry) !== 'amending')
      .map(toPendingCall)
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  /** The calls that the person's approval would count for, newest first. Only the last page can be empty. */
  async inbox(person: Person, limit: number, cursor?: string): Promise<Page<PendingCall>> {
    const isOpen = (entry: Entry): boolean =>
      stageOf(entry) === 'waiting' && entry.call.tenant === person.tenant && !barTo(entry.call, person);
    const values: PendingCall[] = [];
    for (let reads = 0; values.length < limit && (values.length === 0 || reads <= MAX_TOP_UPS); reads++) {
      const page = await this.#calls.pointedTo(person, limit - values.length, cursor);
      await this.#rescue(page.values);
      values.push(...page.values.filter(isOpen).map(toPendingCall));
      ({ cursor } = page);
      if (!cursor) break;
    }
    this.#sweeper.sweepOnce();
    return { values, ...(cursor && { cursor }) };
  }

  /** The person's own latest finished calls, newest first. Only `keepCompleted` records any. */
  async history(person: Person): Promise<FinishedCall[]> {
    const entries = await this.#calls.list(person, 'finished', MAX_LISTED_HISTORY);
    this.#sweeper.sweepOnce();
    return entries.flatMap((entry) =>
      entry.state === 'finished' ? { ...listed(entry), ...entry.ending } : [],
    );
  }

  async decided(person: Person): Promise<DecidedCall[]> {
    const outcomes = await this.#calls.outcomesFor(person, MAX_LISTED_DECIDED);
    return outcomes.map(({ id, tenant, expiresAt, keptUntil, replacedBy, steps, ...call }) => ({
      pendingId: id,
      ...call,
    }));
  }

  /** Ends the calls that are overdue, as far as one batch goes. */
  sweep(): Promise<void> {
    return this.#sweeper.sweepNow();
  }

  /** Stops the background work. The store stays open: it belongs to whoever made it. */
  async close(): Promise<void> {
    await Promise.all([this.#sweeper.stop(), this.#supervisor.close()]);
    await this.#calls.inbox.close();
  }

  async #locate(typedId: unknown, person: Person, onFound?: OnFound): Promise<Entry | KeptOutcome> {
    const id = typeof typedId === 'string' ? typedId.trim().toLowerCase() : '';
    if (!UUID.test(id)) throw refusals.notFound();
    const found = (await this.#calls.find(id)) ?? (await this.#calls.outcomeOf(id));
    this.#sweeper.sweepOnce();
    if (!found) throw refusals.notFound();
    const call = 'outcome' in found ? found : found.call;
    if (call.tenant !== person.tenant) throw refusals.notFound();
    onFound?.(call);
    if (!isConcerned(call, person)) throw refusals.wrongPrincipal(call);
    return found;
  }

  #newCall(request: HoldRequest, id: string = randomUUID()): HeldCall {
    const { principal, approvers, amendedBy = [] } = request;
    // A call that an approver hands back finds its requester away too.
    const waitsForOthers = approvers !== undefined || amendedBy.some((amender) => amender !== principal);
    const seconds = waitsForOthers ? this.options.approvalTimeoutSeconds : this.options.timeoutSeconds;
    const createdAt = Date.now();
    const expiresAt = Math.min(createdAt + Math.max(0, Math.round(seconds * 1000)), END_OF_TIME);
    return { ...request, id, createdAt, expiresAt };
  }

  /** A rival's approval leaves the call waiting, so after one the step is chosen again. */
  async #decide(entry: Entry, choose: (call: HeldCall) => Move | Promise<Move>): Promise<Entry> {
    const moved = await this.#calls.move(entry, ...(await choose(entry.call)));
    if (!moved) {
      const latest = entry.call.approvers && (await this.#calls.find(entry.call.id));
      const hasMoved = latest && stageOf(latest) === 'waiting' && latest.record.body !== entry.record.body;
      return hasMoved ? this.#decide(latest, choose) : this.#refuse(entry);
    }
    if (stageOf(moved) === 'waiting' || stageOf(moved) === 'overdue') return moved;
    if (!(await this.#calls.mayHaveEndedBefore(moved))) return moved;
    await this.#calls.move(moved, 'doubt');
    throw refusals.tooLate(abandoned(entry.call, true), 'forgotten');
  }

  async #refuse(entry: Entry): Promise<never> {
    await this.#calls.rescue(entry);
    await this.#calls.move(entry, 'expire');
    throw refusals.tooLate(
      entry.call,
      stageOf(entry),
      entry.state === 'finished' ? entry.ending : entry.decision,
    );
  }

  async #rescue(entries: readonly Entry[]): Promise<boolean> {
    return (await Promise.all(entries.map((entry) => this.#calls.rescue(entry)))).includes(true);
  }
}

function requireStanding(call: HeldCall, person: Person): void {
  const bar = call.approvers && barTo(call, person);
  if (bar) throw refusals.barred(call, bar);
}

function whoAndWhy({ decidedBy, reason, replacedBy, explanation }: Partial<Ending> = {}): Partial<Ending> {
  return { decidedBy, reason, replacedBy, explanation };
}

function decisionBy({ principal, agent }: Person): Decision {
  return { decidedBy: principal, decidedAt: Date.now(), ...(agent && { decidedByAgent: true }) };
}

function listed(entry: Entry): ListedCall {
  const { id, meaning, epoch, groups, steps, ...call } = entry.call;
  const shown = steps?.map(({ meaning: _, ...step }) => step);
  return { pendingId: id, ...call, ...(shown && { steps: shown }) };
}

function toPendingCall(entry: Entry): PendingCall {
  const stage = stageOf(entry);
  const isWaiting = stage === 'waiting' || stage === 'overdue';
  const state = isWaiting ? 'waiting' : stage === 'running' ? stage : 'interrupted';
  return { ...listed(entry), actionPath: entry.call.action, expired: stage === 'overdue', state };
}
