import { randomUUID } from 'node:crypto';

import { CallStore, type CallStoreOptions } from './call-store';
import {
  type Decision,
  type Entry,
  type FinishedCall,
  type HeldCall,
  type HoldRequest,
  type PendingCall,
  stageOf,
} from './held-call';
import * as refusals from './refusals';
import { Supervisor } from './supervisor';
import { Sweeper } from './sweeper';

export type { FinishedCall, HeldCall, HoldRequest, PendingCall } from './held-call';

const MAX_LISTED_PENDING = 100_000;
const MAX_LISTED_HISTORY = 1000;
/** The last moment that a `Date` can hold. */
const END_OF_TIME = 8.64e15;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export interface HeldCallsOptions extends CallStoreOptions {
  /** Zero or less expires at once. */
  readonly timeoutSeconds: number;
  /** Zero or less never sweeps. */
  readonly sweepIntervalSeconds: number;
  /** Zero is no limit. */
  readonly maxPendingPerPrincipal: number;
}

/** Calls that wait for a person. Each runs at most once, and only for the principal who opened it. */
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
    const { timeoutSeconds, maxPendingPerPrincipal: limit } = this.options;
    const createdAt = Date.now();
    const expiresAt = Math.min(createdAt + Math.max(0, Math.round(timeoutSeconds * 1000)), END_OF_TIME);
    const call = { ...request, id: id ?? randomUUID(), createdAt, expiresAt };
    const held = (await this.#calls.open(call, limit)) ? call : id && (await this.#calls.find(id))?.call;
    if (!held) throw refusals.tooManyWaiting(limit);
    this.#sweeper.sweepOnce();
    return held;
  }

  /**
   * `prepare` checks the call again and returns the function that runs it. If it throws, the call stays
   * waiting. The function is called only by the one request that wins the claim.
   */
  async confirm<T>(
    id: string,
    principal: string,
    prepare: (call: HeldCall) => Promise<() => Promise<T>>,
  ): Promise<T> {
    const entry = await this.#findOwn(id, principal);
    if (stageOf(entry) !== 'waiting') return this.#refuse(entry);
    // A copy, so that an action which changes its arguments cannot change the audit trail.
    const action = await prepare(structuredClone(entry.call));
    const decision = { decidedBy: principal, decidedAt: Date.now() };
    return this.#supervisor.run(await this.#decide(entry, 'confirm', decision), action);
  }

  /**
   * Resolves only if the call has not run and never will. An interrupted call may have run, so a person's
   * reject dismisses it and still throws `PENDING_CONFLICT`; an agent's leaves it for a person to see.
   */
  async reject(id: string, principal: string, by: { readonly agent?: boolean } = {}): Promise<HeldCall> {
    const entry = await this.#findOwn(id, principal);
    if (!by.agent && (await this.#calls.move(entry, 'dismiss'))) throw refusals.dismissed(entry.call);
    const decision = {
      decidedBy: principal,
      decidedAt: Date.now(),
      ...(by.agent && { decidedByAgent: true }),
    };
    return (await this.#decide(entry, 'reject', decision)).call;
  }

  /** The principal's unfinished calls, newest first. */
  async pending(principal: string): Promise<PendingCall[]> {
    // In the order of a call's life, so that one which is claimed meanwhile is seen twice and not missed.
    const waiting = await this.#calls.list(principal, 'waiting', MAX_LISTED_PENDING);
    const running = await this.#calls.list(principal, 'running', MAX_LISTED_PENDING);
    this.#sweeper.sweepOnce();
    const latest = new Map([...waiting, ...running].map((entry) => [entry.call.id, entry]));
    return [...latest.values()].map(toPendingCall).sort((a, b) => b.createdAt - a.createdAt);
  }

  /** The principal's latest finished calls, newest first. Only `keepCompleted` records any. */
  async history(principal: string): Promise<FinishedCall[]> {
    const entries = await this.#calls.list(principal, 'finished', MAX_LISTED_HISTORY);
    this.#sweeper.sweepOnce();
    return entries.flatMap((entry) => {
      const { id, meaning, epoch, ...call } = entry.call;
      return entry.state === 'finished' ? { pendingId: id, ...call, ...entry.ending } : [];
    });
  }

  /** Stops the background work. The store stays open: it belongs to whoever made it. */
  async close(): Promise<void> {
    await Promise.all([this.#sweeper.stop(), this.#supervisor.close()]);
  }

  async #findOwn(typedId: unknown, principal: string): Promise<Entry> {
    const id = typeof typedId === 'string' ? typedId.trim().toLowerCase() : '';
    if (!UUID.test(id)) throw refusals.notFound();
    const entry = await this.#calls.find(id);
    const kept = entry ? undefined : await this.#calls.outcomeOf(id);
    this.#sweeper.sweepOnce();
    const call = entry?.call ?? kept;
    if (call && call.principal !== principal) throw refusals.wrongPrincipal(call);
    if (entry) return entry;
    throw kept ? refusals.tooLate(kept, kept.outcome) : refusals.notFound();
  }

  async #decide(entry: Entry, step: 'confirm' | 'reject', decision: Decision): Promise<Entry> {
    const moved = await this.#calls.move(entry, step, { decision });
    if (!moved) return this.#refuse(entry);
    if (!(await this.#calls.mayHaveEndedBefore(moved))) return moved;
    await this.#calls.move(moved, 'doubt');
    throw refusals.tooLate(entry.call, 'forgotten');
  }

  async #refuse(entry: Entry): Promise<never> {
    await this.#calls.move(entry, 'expire');
    throw refusals.tooLate(entry.call, stageOf(entry));
  }
}

function toPendingCall(entry: Entry): PendingCall {
  const { id, meaning, epoch, ...call } = entry.call;
  const stage = stageOf(entry);
  const isWaiting = stage === 'waiting' || stage === 'overdue';
  const state = isWaiting ? 'waiting' : stage === 'running' ? stage : 'interrupted';
  return { pendingId: id, actionPath: call.action, ...call, expired: stage === 'overdue', state };
}
