/**
 *     read → a fair, bounded queue → a free thread → the embedded engine
 *
 * Reading takes a core for milliseconds, and for a long sentence far longer, so none of it runs on the event loop.
 */
import { availableParallelism, totalmem } from 'node:os';
import type { Signature } from '../../../actions/signature';
import { abortedBy, DispatcherError, messageOf } from '../../../errors';
import type { Logger } from '../../../logger';
import type { Engine, Reading, ReadRequest } from '../../engine';
import { waitForNativeCallsAtExit } from '../encoder/native-exit';
import { obtainModel } from '../encoder/obtain-model';
import { FairQueue } from './fair-queue';
import type { EncoderSettings } from './protocol';
import { Thread } from './thread';

const MEMORY_FOR_TWO_THREADS = 1e9;
const DEFAULT_QUEUE_SIZE = 1000;
/** A longer sentence takes longer to read, and so more places in the queue. */
const CHARACTERS_PER_PLACE = 250;

export interface ThreadedEngineOptions {
  /** With it the engine is `local`, and without it `lexical`. */
  readonly encoder?: EncoderSettings | undefined;
  readonly threads?: number | undefined;
  readonly queueSize?: number | undefined;
  readonly logger: Logger;
}

interface Job {
  readonly request: ReadRequest;
  readonly places: number;
  resolve(reading: Reading): void;
  reject(error: unknown): void;
}

export class ThreadedEngine implements Engine {
  readonly name: string;
  readonly #queue: FairQueue<Job>;
  /** Those that are starting too. */
  readonly #threads = new Set<Thread>();
  readonly #prepared: (readonly Signature[])[] = [];
  #free: Thread[] = [];
  #maxThreads: number;
  #isGrowing = false;
  #isClosed = false;

  private constructor(private readonly options: ThreadedEngineOptions) {
    this.name = options.encoder ? 'local' : 'lexical';
    this.#queue = new FairQueue(options.queueSize ?? DEFAULT_QUEUE_SIZE);
    this.#maxThreads = options.threads ?? defaultThreads();
  }

  /** Starts one thread. The others start when sentences have to wait. */
  static async start(options: ThreadedEngineOptions): Promise<Engine> {
    if (options.encoder?.runtime === 'node') waitForNativeCallsAtExit();
    const engine = new ThreadedEngine(options);
    await engine.#addThread();
    return engine;
  }

  async prepare(actions: readonly Signature[]): Promise<void> {
    this.#prepared.push(actions);
    for (const thread of this.#free) await thread.prepare(actions);
  }

  read(request: ReadRequest): Promise<Reading> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw closed();
      const job = {
        request,
        places: Math.ceil(request.input.length / CHARACTERS_PER_PLACE),
        resolve,
        reject,
      };
      this.#dropLost();
      const thread = this.#free.pop();
      if (thread) return void this.#run(thread, job);
      for (const turnedAway of this.#queue.add(request.queueKey, job)) turnedAway.reject(overloaded());
      this.#advance();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#failWaiting(closed());
    await Promise.all([...this.#threads].map((thread) => thread.close()));
  }

  /** Gives waiting sentences to free threads, and starts another thread for those that are left. */
  #advance(): void {
    this.#dropLost();
    while (this.#free.length > 0 && !this.#queue.isEmpty)
      void this.#run(this.#free.pop()!, this.#queue.take()!);
    if (!this.#queue.isEmpty && !this.#isGrowing && this.#threads.size < this.#maxThreads) void this.#grow();
  }

  async #run(thread: Thread, job: Job): Promise<void> {
    try {
      job.resolve(await thread.read(job.request));
    } catch (error) {
      job.reject(error);
    }
    this.#free.push(thread);
    this.#advance();
  }

  /** Signals are looked at and not listened to, because Node warns when more than ten calls listen to one. */
  #dropLost(): void {
    for (const job of this.#queue.remove(({ request }) => request.signal?.aborted === true))
      job.reject(abortedBy(job.request.signal!));
    for (const thread of this.#threads) if (thread.hasEnded) this.#threads.delete(thread);
    this.#free = this.#free.filter((thread) => !thread.hasEnded);
  }

  async #grow(): Promise<void> {
    this.#isGrowing = true;
    try {
      await this.#addThread();
    } catch (error) {
      if (this.#isClosed) return;
      if (this.#threads.size === 0) this.#failWaiting(error);
      this.#maxThreads = Math.max(1, this.#threads.size);
      this.options.logger.warn(`The ${this.name} engine could not start another thread. ${messageOf(error)}`);
    }
    this.#isGrowing = false;
    this.#advance();
  }

  async #addThread(): Promise<void> {
    const { encoder, logger } = this.options;
    const thread = new Thread({
      obtain: (model) => obtainModel(model, { ...encoder, logger }),
      log: (level, message) => logger[level](message),
    });
    this.#threads.add(thread);
    try {
      await thread.start(encoder);
      for (const actions of this.#prepared) await thread.prepare(actions);
    } catch (error) {
      this.#threads.delete(thread);
      await thread.close();
      throw error;
    }
    this.#free.push(thread);
  }

  #failWaiting(error: unknown): void {
    for (const job of this.#queue.remove(() => true)) job.reject(error);
  }
}

/** Each holds a copy of the model, and a container that passes its limit is killed. */
function defaultThreads(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return memory < MEMORY_FOR_TWO_THREADS ? 1 : Math.min(2, availableParallelism());
}

function overloaded(): DispatcherError {
  const advice = 'Try again shortly, send fewer at once, or raise typesafe.local.queue-size.';
  return new DispatcherError('OVERLOADED', `Too many sentences are waiting, so nothing ran. ${advice}`);
}

function closed(): DispatcherError {
  return new DispatcherError('INVALID_USAGE', 'The engine has been closed.');
}
