/**
 * One run or one held call for a principal's key, on any number of instances.
 *
 *     free ──▶ claimed ──▶ holding, or running ──▶ answered
 *
 * A repeat waits for the answer. Where the first attempt has fallen silent, the repeat takes over and finishes
 * its hold, if it had begun one. It never takes over a run.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSet } from 'node:util/types';

import type { Caller } from '../actions/caller';
import { REPEAT_WINDOW_MS } from '../confirmation/call-store';
import { isGone, LEASE_MS, type Runner, thisRunner } from '../confirmation/runner';
import { DispatcherError, isDispatcherError, messageOf, throwIfAborted } from '../errors';
import { Collection, type Storage } from '../stores/collection';
import { digestOf } from '../stores/envelope';
import type { Hold } from './holds';
import { pack, type Packed, unpack } from '../stores/packed';

const HEARTBEAT_MS = 2000;
/** Shorter than a lease, since taking over too early does no harm: the first attempt then stops before it acts. */
const TAKEOVER_MS = 3 * HEARTBEAT_MS;
const POLL_MS = 100;
/** Past a lease, so that a repeat can tell a slow run from an interrupted one. */
const MAX_WAIT_MS = LEASE_MS + HEARTBEAT_MS;

/** How a request's work says that it is about to act. Both throw if a repeat has taken over. */
export interface Attempt {
  /** An earlier attempt began to hold this, and it may or may not be stored. */
  readonly earlierHold?: Hold;
  beforeHold(hold: Hold): Promise<Hold>;
  beforeRun(): Promise<void>;
}

const WITHOUT_KEY: Attempt = {
  beforeHold: (hold) => Promise.resolve(hold),
  beforeRun: () => Promise.resolve(),
};

interface KeyRecord {
  /** A digest. */
  readonly request: string;
  readonly attempt: string;
  readonly runner: Runner;
  readonly seenAt: number;
  readonly hold?: Packed;
  readonly hasRun?: boolean;
  readonly answer?: Packed;
  /** An action that threw has answered too. */
  readonly failure?: Failure;
}

interface Failure {
  readonly message: string;
  readonly steps?: DispatcherError['steps'];
  readonly cause: { readonly message: string; readonly status?: number; readonly expose: boolean };
}

export class Idempotency {
  readonly #records: Collection<KeyRecord>;
  readonly #heartbeats = new Set<NodeJS.Timeout>();

  constructor(private readonly storage: Storage) {
    this.#records = new Collection(storage, {
      name: 'idempotency',
      expiresAt: ({ seenAt }) => seenAt + REPEAT_WINDOW_MS,
    });
  }

  /** `request` is whatever makes this request differ from another by the same caller. */
  async once<T>(caller: Caller, request: unknown[], work: (attempt: Attempt) => Promise<T>): Promise<T> {
    const { principal, tenant, idempotencyKey, agent, hold, signal } = caller;
    if (idempotencyKey === undefined) return work(WITHOUT_KEY);
    const key = JSON.stringify([principal, idempotencyKey, tenant]);
    const claim = {
      request: digestOfRequest([...request, !!agent, !!hold]),
      attempt: randomUUID(),
      runner: thisRunner(),
    };

    for (const deadline = Date.now() + MAX_WAIT_MS; ; await sleep(POLL_MS)) {
      throwIfAborted(signal);
      const record = await this.#records.update(key, (found) =>
        !found || (found.request === claim.request && isAbandoned(found))
          ? { ...found, ...claim, seenAt: Date.now() }
          : found,
      );
      if (record.attempt === claim.attempt) return this.#carryOut(key, record, work);
      if (record.request !== claim.request) throw mismatch();
      if (record.answer) return unpack(record.answer) as T;
      if (record.failure) throw new DispatcherError('ACTION_FAILED', record.failure.message, record.failure);
      if (record.hasRun && isGone(record.runner, record.seenAt + LEASE_MS)) throw interrupted();
      if (Date.now() > deadline) throw stillRunning();
    }
  }

  close(): Promise<void> {
    for (const heartbeat of this.#heartbeats) clearInterval(heartbeat);
    return Promise.resolve();
  }

  async #carryOut<T>(key: string, claimed: KeyRecord, work: (attempt: Attempt) => Promise<T>): Promise<T> {
    const save = async (fields?: Partial<KeyRecord>): Promise<boolean> => {
      const isOurs = (record?: KeyRecord): record is KeyRecord => record?.attempt === claimed.attempt;
      return isOurs(
        await this.#records.update(key, (found) =>
          isOurs(found) ? { ...found, ...fields, seenAt: Date.now() } : found,
        ),
      );
    };
    const announce = async (fields: Partial<KeyRecord>): Promise<void> => {
      if (!(await save(fields))) throw stillRunning();
    };

    // The heartbeat also brings in an answer that an outage kept out of the store.
    let ending: Partial<KeyRecord> | undefined;
    const beat = async (): Promise<void> => {
      const isLast = ending !== undefined;
      await save(ending);
      if (isLast) stop();
    };
    const heartbeat = setInterval(() => void beat().catch(() => undefined), HEARTBEAT_MS).unref();
    const stop = (): void => {
      clearInterval(heartbeat);
      this.#heartbeats.delete(heartbeat);
    };
    this.#heartbeats.add(heartbeat);

    const progress = { hasRun: false };
    try {
      const answer = await work({
        earlierHold: claimed.hold && (unpack(claimed.hold) as Hold),
        async beforeHold(unnamed) {
          const hold = { ...unnamed, id: randomUUID() };
          await announce({ hold: pack(hold) });
          return hold;
        },
        async beforeRun() {
          await announce({ hasRun: true });
          progress.hasRun = true;
        },
      });
      ending = { answer: pack(answer), hold: undefined };
      return answer;
    } catch (error) {
      if (progress.hasRun || isDispatcherError(error, 'ACTION_FAILED'))
        ending = { failure: failureOf(error) };
      else {
        stop();
        await this.#release(key, claimed.attempt, error);
      }
      throw error;
    } finally {
      if (ending) await beat().catch((error: unknown) => this.#warn(error));
    }
  }

  /** Nothing ran, so a repeat may try at once. If this is left undone, it only waits a little longer. */
  async #release(key: string, attempt: string, cause: unknown): Promise<void> {
    const releasing = this.#records
      .update(key, (found) => {
        if (found?.attempt !== attempt) return found;
        return found.hold && { ...found, attempt: '', seenAt: Date.now() - TAKEOVER_MS };
      })
      .catch(() => undefined);
    if (!isDispatcherError(cause, 'STORE_UNAVAILABLE')) await releasing;
  }

  #warn(error: unknown): void {
    this.storage.logger.warn(`The answer to an idempotency key is not stored yet. ${messageOf(error)}`);
  }
}

function isAbandoned({ runner, seenAt, hasRun, answer, failure }: KeyRecord): boolean {
  return !hasRun && !answer && !failure && isGone(runner, seenAt + TAKEOVER_MS);
}

/** With as much of the cause as decides an HTTP status, so that a repeat gets the same one. */
function failureOf(error: unknown): Failure {
  const { cause, steps } = Object(error) as DispatcherError;
  const { status, expose, getStatus } = Object(cause) as Record<string, unknown>;
  return {
    message: messageOf(error),
    steps,
    cause: {
      message: messageOf(cause),
      status: typeof status === 'number' ? status : undefined,
      expose: expose === true || typeof getStatus === 'function',
    },
  };
}

function digestOfRequest(request: unknown[]): string {
  const inOrder = (_key: string, value: unknown): unknown => {
    if (isSet(value)) return [...value];
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  try {
    return digestOf(JSON.stringify(request, inOrder));
  } catch {
    throw new DispatcherError(
      'INVALID_INPUT',
      'With an idempotency key, the arguments must have a JSON form.',
    );
  }
}

function mismatch(): DispatcherError {
  const message = 'This idempotency key was used for another request. Give each request a key of its own.';
  return new DispatcherError('IDEMPOTENCY_MISMATCH', message);
}

function stillRunning(): DispatcherError {
  const message =
    'Another request with this idempotency key is still under way. Repeat this one later for its answer.';
  return new DispatcherError('IDEMPOTENCY_CONFLICT', message, { outcome: 'RUNNING' });
}

function interrupted(): DispatcherError {
  const message =
    'The first request with this idempotency key was interrupted, and may have taken effect in whole or in part. ' +
    'Check its effect, and use a new key if it should run again.';
  return new DispatcherError('IDEMPOTENCY_CONFLICT', message, { outcome: 'INTERRUPTED' });
}
