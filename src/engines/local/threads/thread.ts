import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Signature } from '../../../actions/signature';
import { DispatcherError, messageOf } from '../../../errors';
import { remembered } from '../../../remembered';
import type { Reading } from '../../engine';
import type { EmbeddedRequest } from '../embedded-engine';
import { Channel } from './channel';
import type { EncoderSettings, HostMethods, SentOffer, ThreadMethods } from './protocol';

/** One of the engine's threads, as the main thread sees it. Idle, it keeps no process alive. */
export class Thread {
  readonly #worker = startWorker();
  readonly #channel: Channel<ThreadMethods>;
  #hasEnded = false;

  constructor(host: HostMethods) {
    this.#channel = new Channel(this.#worker, host);
    this.#worker.on('error', (error) => this.#end(messageOf(error)));
    this.#worker.on('exit', () => this.#end('it was stopped'));
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  start(encoder: EncoderSettings | undefined): Promise<void> {
    return this.#keepAlive(this.#channel.call('start', encoder));
  }

  prepare(actions: readonly Signature[]): Promise<void> {
    return this.#keepAlive(this.#channel.call('prepare', toSend(actions)));
  }

  async read({ input, actions, conventions, toCheck }: EmbeddedRequest): Promise<Reading> {
    const offer = toSend(actions);
    const ask = (sent: SentOffer): Promise<Reading | undefined> =>
      this.#keepAlive(this.#channel.call('read', sent, { input, conventions, toCheck }));
    return (await ask({ key: offer.key })) ?? (await ask(offer))!;
  }

  async close(): Promise<void> {
    await this.#keepAlive(this.#channel.call('close')).catch(() => undefined);
    this.#worker.ref();
    await this.#worker.terminate();
  }

  #keepAlive<T>(call: Promise<T>): Promise<T> {
    this.#worker.ref();
    return call.finally(() => this.#channel.isIdle && this.#worker.unref());
  }

  #end(cause: string): void {
    this.#hasEnded = true;
    this.#channel.end(
      new DispatcherError('INTERNAL', `A thread of the embedded engine has ended: ${cause}.`),
    );
  }
}

function startWorker(): Worker {
  const entry = join(__dirname, `serve${extname(__filename)}`);
  // The host's loaders and preloaded agents have no work on this thread.
  const options = { execArgv: [] };
  if (entry.endsWith('.js')) return new Worker(entry, options);
  // Tests and benchmarks run the sources, which a thread has to compile for itself.
  return new Worker(join(__dirname, '../../../../bin/run-ts-thread.js'), { ...options, workerData: entry });
}

let lastId = 0;
const idOf = remembered<Signature, number>(() => ++lastId);

const toSend = remembered((actions: readonly Signature[]): Required<SentOffer> => {
  const signatures = actions.map((signature) => [idOf(signature), signature] as const);
  return { key: signatures.map(([id]) => id).join(), signatures };
});
