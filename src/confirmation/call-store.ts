import { messageOf, type StepOutcome } from '../errors';
import { Collection, type Page, type Storage } from '../stores/collection';
import { decodeReadable, digestOf } from '../stores/envelope';
import type { Epoch, RecordState, StoredRecord } from '../stores/store';
import {
  abandoned,
  type Decision,
  type Ending,
  type Entry,
  type HeldCall,
  type Progress,
  type Stage,
  stageOf,
  type Step,
  stepOutcomesOf,
  TRANSITIONS,
} from './held-call';
import { Inbox, isOrphaned } from './inbox';
import { fromRecord, toRecord } from './record-format';
import { isGone, LEASE_MS, thisRunner } from './runner';
import { ownerOf, type Person } from './standing';

/** How long an outcome, or the answer to an idempotency key, is kept for whoever missed it. */
export const REPEAT_WINDOW_MS = 24 * 60 * 60 * 1000;

export interface CallStoreOptions extends Storage {
  /** Keep finished calls as an audit trail, instead of deleting them. */
  readonly keepCompleted: boolean;
  /** Called once for each call that expires, on the instance whose sweep or late request ended it. */
  readonly onExpired?: (call: HeldCall) => unknown;
  /** Awaited before a call is held or moved, which a rival may yet prevent. If it throws, nothing changes. */
  readonly beforeChange?: (change: Change) => Promise<void>;
}

export interface Change extends Pick<StepDetails, 'decision' | 'successor'> {
  readonly call: HeldCall;
  /** The one that it is about to reach. */
  readonly stage: Stage;
}

/** What is known of a step besides its name. */
export interface StepDetails {
  readonly decision?: Decision;
  /** The call with one more approval, or a plan that has come further. */
  readonly call?: HeldCall;
  readonly successor?: HeldCall;
  readonly error?: string;
  readonly explanation?: string;
  /** Default: now. */
  readonly at?: number;
}

/** What is left of a call once its record is deleted. It holds neither the sentence nor the values. */
export interface KeptOutcome
  extends
    Pick<HeldCall, 'id' | 'action' | 'principal' | 'tenant' | 'approvers' | 'expiresAt'>,
    Pick<Ending, 'outcome' | 'finishedAt' | 'decidedBy' | 'reason' | 'replacedBy'> {
  readonly steps?: readonly StepOutcome[];
  readonly keptUntil: number;
}

/** Reads held calls from a store, and writes their transitions. */
export class CallStore {
  readonly #outcomes: Collection<KeptOutcome> | undefined;
  readonly inbox: Inbox;

  constructor(private readonly options: CallStoreOptions) {
    this.inbox = new Inbox(options);
    this.#outcomes =
      options.store.documents &&
      new Collection(options, {
        name: 'outcome',
        expiresAt: ({ keptUntil }) => keptUntil,
        indexes: (kept) => (kept.approvers ? { [ownerOf(kept)]: kept.finishedAt } : {}),
      });
  }

  async open(call: HeldCall, maxWaiting: number): Promise<boolean> {
    const epoch = (await this.options.store.epoch?.())?.id;
    await this.options.beforeChange?.({ call, stage: 'waiting' });
    return this.#insert({ ...call, epoch }, maxWaiting);
  }

  /** The only way that a call changes. Undefined if the table has no such step, or a rival moved the call first. */
  async move(entry: Entry, step: Step, details: StepDetails = {}): Promise<Entry | undefined> {
    const stage = TRANSITIONS[stageOf(entry)][step];
    if (!stage) return undefined;
    const { call = entry.call, decision = entry.decision, successor, at = Date.now() } = details;
    await this.options.beforeChange?.({ call, stage, decision, successor });
    const lease = at + LEASE_MS;
    if (stage === 'waiting') return this.#write(entry, { state: 'waiting', call }, call.expiresAt);
    if (stage === 'amending')
      return this.#write(entry, { state: 'waiting', call, decision, successor, runner: thisRunner() }, lease);
    if (stage === 'running')
      return this.#write(entry, { state: 'running', call, decision, runner: thisRunner() }, lease);
    if (stage === 'interrupted')
      return this.#write(entry, { state: 'running', call: abandoned(call, true), decision }, at);

    const finishedAt = stage === 'EXPIRED' ? call.expiresAt : at;
    const { error, explanation } = details;
    const finished = await this.#finish(entry, call, {
      ...decision,
      outcome: stage,
      error,
      explanation,
      finishedAt,
    });
    if (finished && stage === 'EXPIRED') await this.options.onExpired?.(call);
    return finished;
  }

  /** The second half of an amendment. It is safe to repeat. */
  async handOver(amending: Entry, successor: HeldCall): Promise<void> {
    // It takes the place of a call that was within the limit.
    if (!(await this.outcomeOf(successor.id))) await this.#insert(successor, 0);
    await this.move(amending, 'hand-over');
  }

  /** Finishes an amendment whose process is gone, and says whether this was one. */
  async rescue(entry: Entry): Promise<boolean> {
    const { successor, runner } = entry.state === 'waiting' ? entry : {};
    if (!successor || (runner && !isGone(runner, entry.record.endsAt))) return false;
    await this.handOver(entry, successor);
    return true;
  }

  renewLease({ record }: Entry): Promise<boolean> {
    return this.options.store.replace(record, { ...record, endsAt: Date.now() + LEASE_MS });
  }

  /**
   * Asked after a call has left `waiting`, since only then is the answer sure. The store may have lost an earlier
   * decision since the call was read, or a late retry of its hold may have stored it a second time.
   */
  async mayHaveEndedBefore(moved: Entry): Promise<boolean> {
    const { call } = moved;
    const [epoch, kept] = await Promise.all([this.options.store.epoch?.(), this.outcomeOf(call.id)]);
    return isForgotten(call, epoch) || (kept !== undefined && kept.outcome !== stageOf(moved));
  }

  async find(id: string): Promise<Entry | undefined> {
    const [record, epoch] = await Promise.all([this.options.store.read(id), this.options.store.epoch?.()]);
    return record && this.#decode(record, epoch);
  }

  async outcomeOf(id: string): Promise<KeptOutcome | undefined> {
    return this.#outcomes?.get(id);
  }

  /** Of the person's calls that had approvers, newest first. */
  async outcomesFor(owner: Person, limit: number): Promise<readonly KeptOutcome[]> {
    return (await this.#outcomes?.page(ownerOf(owner), { limit }))?.values ?? [];
  }

  async list(owner: Person, state: RecordState, limit: number): Promise<Entry[]> {
    const records = await this.options.store.list(digestOf(ownerOf(owner)), state, limit);
    const entries = await this.#readable(records);
    return entries.filter(({ call }) => call.principal === owner.principal && call.tenant === owner.tenant);
  }

  /** The calls that the inboxes of a person's groups point to. Stale pointers are dropped on the way. */
  async pointedTo(person: Person, limit: number, cursor: string | undefined): Promise<Page<Entry>> {
    const page = await this.inbox.page(person, limit, cursor);
    const records = await Promise.all(
      page.values.map(async (pointer) => {
        const record = await this.options.store.read(pointer.id);
        if (record?.state === 'waiting') return [record];
        if (record ?? isOrphaned(pointer)) await this.inbox.remove(pointer.id);
        return [];
      }),
    );
    return { ...page, values: await this.#readable(records.flat()) };
  }

  async expiredBefore(before: number, limit: number): Promise<Entry[]> {
    return this.#readable(await this.options.store.expired(before, limit));
  }

  async #insert(call: HeldCall, maxWaiting: number): Promise<boolean> {
    const { store, sealer } = this.options;
    await this.inbox.add(call);
    if (await store.insert(toRecord({ state: 'waiting', call }, call.expiresAt, sealer), maxWaiting))
      return true;
    // Or the limit on calls would be none on pointers.
    if (call.approvers && !(await store.read(call.id))) await this.inbox.remove(call.id);
    return false;
  }

  async #finish(entry: Entry, call: HeldCall, ending: Ending): Promise<Entry | undefined> {
    const { keepCompleted, logger } = this.options;
    const progress = { state: 'finished', call, ending } as const;
    if (keepCompleted) return this.#write(entry, progress, ending.finishedAt);

    const { id, action, principal, tenant, approvers, expiresAt } = call;
    const { outcome, finishedAt, decidedBy, reason, replacedBy } = ending;
    const keptUntil = Date.now() + REPEAT_WINDOW_MS;
    const kept = {
      id,
      action,
      principal,
      tenant,
      approvers,
      expiresAt,
      outcome,
      finishedAt,
      decidedBy,
      reason,
      replacedBy,
      steps: stepOutcomesOf(call),
      keptUntil,
    };
    // A run is a fact whoever holds the record, so it is noted first. The rest is true only if the delete wins.
    const hasRun = kept.outcome === 'COMPLETED' || kept.outcome === 'FAILED';
    if (hasRun) await this.#outcomes?.update(id, () => kept);
    if (!(await this.#replace(entry, undefined))) return undefined;
    if (!hasRun) {
      await this.#outcomes
        ?.update(id, (earlier) => earlier ?? kept)
        .catch((error: unknown) =>
          logger.warn(`The outcome of held call ${id} is not kept. ${messageOf(error)}`),
        );
    }
    return { ...progress, record: entry.record };
  }

  async #write(entry: Entry, progress: Progress, endsAt: number): Promise<Entry | undefined> {
    const record = toRecord(progress, endsAt, this.options.sealer);
    return (await this.#replace(entry, record)) ? { ...progress, record } : undefined;
  }

  async #replace({ call, record }: Entry, next: StoredRecord | undefined): Promise<boolean> {
    if (!(await this.options.store.replace(record, next))) return false;
    // Waiting for this would widen the gap in which a crash leaves a claimed call that never started.
    if (call.approvers && record.state === 'waiting' && next?.state !== 'waiting')
      this.inbox.removeSoon(call.id);
    return true;
  }

  #decode(record: StoredRecord, epoch: Epoch | undefined): Entry {
    const progress = fromRecord(record, this.options.sealer);
    const entry = { ...progress, record, isForgotten: isForgotten(progress.call, epoch) };
    const isAbandoned = stageOf(entry) === 'forgotten' || stageOf(entry) === 'interrupted';
    return isAbandoned ? { ...entry, call: abandoned(entry.call, entry.isForgotten) } : entry;
  }

  async #readable(records: readonly StoredRecord[]): Promise<Entry[]> {
    const { store, logger } = this.options;
    const epoch = records.some(({ state }) => state === 'waiting') ? await store.epoch?.() : undefined;
    return decodeReadable(records, (record) => this.#decode(record, epoch), logger);
  }
}

/** A call of format 1 names no epoch, and counts as held in the first unless it is older. */
function isForgotten(call: HeldCall, epoch: Epoch | undefined): boolean {
  if (!epoch) return false;
  return call.epoch === undefined
    ? !epoch.isFirst || call.createdAt < (epoch.beganAt ?? 0)
    : call.epoch !== epoch.id;
}
