import { createHash } from 'node:crypto';

import { throwIfAborted } from '../../errors';
import { isRecord } from '../../extract/core/json';
import { metered, type UpstreamMeter } from '../../events/metrics';
import { dig, parseOrNothing, textAt } from '../../net/json';
import { untilAborted } from '../../net/post';
import type { Cache } from '../../stores/cache';
import type { SystemOneClient, SystemOneReply, SystemOneRequest } from './system-one';

export interface Reply extends Pick<SystemOneReply, 'model' | 'answers'> {
  /** Caches the answers. It is for whoever reads them to say that they were sound. */
  keep?(): Promise<void>;
}

interface SharedCall {
  readonly reply: Promise<Reply>;
  readonly controller: AbortController;
  waiting: number;
}

/** Asks through the cache. Identical concurrent requests share one call, which ends when all have left. */
export class CachedClient {
  readonly #calls = new Map<string, SharedCall>();

  constructor(
    private readonly client: SystemOneClient,
    private readonly cache: Cache | undefined,
    private readonly meter: UpstreamMeter | undefined,
  ) {}

  async ask(request: SystemOneRequest, signal: AbortSignal | undefined): Promise<Reply> {
    const { endpoint, model } = this.client;
    const body = JSON.stringify({ model, ...request });
    const key = createHash('sha256').update(`${endpoint}\n${body}`).digest('hex');
    const cached = await this.#cached(key);
    if (cached) return cached;

    throwIfAborted(signal);
    const call = this.#calls.get(key) ?? this.#start(key, request);
    call.waiting++;
    try {
      return await untilAborted(call.reply, signal);
    } finally {
      if (--call.waiting === 0) {
        this.#calls.delete(key);
        if (signal?.aborted) call.controller.abort();
      }
    }
  }

  /** A damaged entry is a miss. */
  async #cached(key: string): Promise<Reply | undefined> {
    if (!this.cache) return undefined;
    const entry = parseOrNothing((await this.cache.get(key)) ?? '');
    const [model, answers] = [textAt(entry, 'model'), dig(entry, 'answers')];
    const reply = model !== undefined && isRecord(answers) ? { model, answers } : undefined;
    if (reply) this.meter?.cacheHit();
    else this.meter?.cacheMiss();
    return reply;
  }

  #start(key: string, request: SystemOneRequest): SharedCall {
    const controller = new AbortController();
    const { signal } = controller;
    const reply = metered(this.client.ask(request, signal), this.meter, signal).then(
      ({ model, answers }) => ({
        model,
        answers,
        keep: async () => this.cache?.set(key, JSON.stringify({ model, answers: withoutZeros(answers) })),
      }),
    );
    const call = { reply, controller, waiting: 0 };
    this.#calls.set(key, call);
    return call;
  }
}

/** Answers that read the same in a fraction of the space, since most of a menu's options have no probability. */
function withoutZeros(answers: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const shorten = (answer: unknown): unknown => {
    if (!isRecord(answer) || !isRecord(answer.probabilities)) return answer;
    const odds = answer.probabilities;
    const kept = Object.keys(odds).filter((label) => odds[label] !== 0 || label === answer.choice);
    return { ...answer, probabilities: Object.fromEntries(kept.map((label) => [label, odds[label]])) };
  };
  return Object.fromEntries(Object.entries(answers).map(([key, answer]) => [key, shorten(answer)]));
}
