import { randomUUID } from 'node:crypto';

import { CallStore, type CallStoreOptions } from './call-store';
import {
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
    this.#sweeper = new Sweeper(this.#calls, options.sweepIntervalSeconds, options.logger);
  }

  /** Resolves once the call is stored, so any instance can confirm it straight away. */
  async hold(request: HoldRequest): Promise<HeldCall> {
    const { timeoutSeconds, maxPendingPerPrincipal: limit } = this.options;
    const createdAt = Date.now();
    const expiresAt = Math.min(createdAt + Math.max(0, Math.round(timeoutSeconds * 1000)), END_OF_TIME);
    const call = { ...request, id: randomUUID(), createdAt, expiresAt };
    if (!(await this.#calls.open(call, limit))) throw refusals.tooManyWaiting(limit);
    this.#sweeper.sweepOnce();
    return call;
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
    const claimed = await this.#calls.move(entry, 'confirm', { decision });
    return claimed ? this.#supervisor.run(claimed, action) : this.#refuse(entry);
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
    return (await this.#calls.move(entry, 'reject', { decision })) ? entry.call : this.#refuse(entry);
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
      const { id, meaning, ...call } = entry.call;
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
    // Only after the read, or the sweep would turn "expired" into "not found".
    this.#sweeper.sweepOnce();
    if (!entry) throw refusals.notFound();
    if (entry.call.principal !== principal) throw refusals.wrongPrincipal(entry.call);
    return entry;
  }

  async #refuse(entry: Entry): Promise<never> {
    await this.#calls.move(entry, 'expire');
    throw refusals.tooLate(entry.call, stageOf(entry));
  }
}

function toPendingCall(entry: Entry): PendingCall {
  const { id, meaning, ...call } = entry.call;
  const stage = stageOf(entry);
  const state = stage === 'running' || stage === 'interrupted' ? stage : 'waiting';
  return { pendingId: id, actionPath: call.action, ...call, expired: stage === 'overdue', state };
}
