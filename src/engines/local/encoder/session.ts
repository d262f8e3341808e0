import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Runtime, runtimePath } from './runtime';

/** A graph's inputs by name, each a flat row of whole numbers. */
export type Tensors = Readonly<Record<string, readonly number[]>>;

type Reply = { states: Float32Array } | { failure: string };

/** The encoder's ONNX graph on a thread of its own, since a pass would block the event loop. Idle, it keeps no process alive. */
export class Session {
  readonly #worker: Worker;
  readonly #waiting: { resolve(states: Float32Array): void; reject(error: Error): void }[] = [];
  readonly #exited: Promise<unknown>;
  #ended: Error | undefined;

  /** The runtime starts at once, so that it is ready by the time that the graph has been read. */
  constructor(runtime: Runtime) {
    this.#worker = new Worker(join(__dirname, 'session-worker.js'), {
      workerData: { runtime, runtimePath: runtimePath(runtime) },
      // The host's loaders and preloaded agents have no work on this thread.
      execArgv: [],
    });
    this.#worker.on('message', (reply: Reply) => this.#answer(reply));
    this.#worker.on('error', (error) => this.#end(error));
    this.#worker.on('exit', () => this.#end(new Error('its thread has ended')));
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve));
    this.#worker.unref();
  }

  /**
   * Takes over the memory of `graph`. A graph that cannot be loaded fails its first pass.
   * `tuned` is a second graph, which borrows weights from the first.
   */
  load(graph: Uint8Array, tuned?: Uint8Array): void {
    // A small Buffer is a view of a shared pool, which cannot be handed over.
    const owned = graph.byteLength === graph.buffer.byteLength ? graph : Uint8Array.from(graph);
    this.#worker.postMessage({ graph: owned, tuned }, [owned.buffer as ArrayBuffer]);
  }

  /** The hidden states of one text, a token after another. */
  run(ids: readonly number[]): Promise<Float32Array> {
    return this.#ask({ ids });
  }

  runTuned(tensors: Tensors): Promise<Float32Array> {
    return this.#ask({ tensors });
  }

  /** The thread ends itself, because the native runtime aborts the process if it is stopped in the middle of a call. */
  async close(): Promise<void> {
    this.#end(new Error('it has been closed'));
    this.#worker.ref();
    this.#worker.postMessage('close');
    await this.#exited;
  }

  #ask(request: { ids: readonly number[] } | { tensors: Tensors }): Promise<Float32Array> {
    if (this.#ended) return Promise.reject(this.#ended);
    this.#worker.ref();
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #answer(reply: Reply): void {
    const request = this.#waiting.shift();
    if (!request) return;
    if (this.#waiting.length === 0) this.#worker.unref();
    if ('states' in reply) request.resolve(reply.states);
    else request.reject(new Error(reply.failure));
  }

  #end(reason: Error): void {
    this.#ended ??= reason;
    for (const request of this.#waiting.splice(0)) request.reject(reason);
  }
}
