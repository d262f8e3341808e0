import { createHash } from 'node:crypto';

import type { UpstreamMeter } from '../../events/metrics';
import type { Cache } from '../../stores/cache';
import { withoutZeros } from './answers';
import { requestBody } from './request-body';
import { SharedCalls } from './shared-calls';
import { isRecord, type SystemOneClient, type SystemOneReply, type SystemOneRequest } from './system-one';

export interface CacheEntry {
  readonly key: string;
  readonly text: string;
}

export interface Exchange extends Pick<SystemOneReply, 'model' | 'answers'> {
  /** Set where the answers came from the cache. */
  readonly source?: CacheEntry;
  /** Caches the answers. It is for whoever reads them to say that they were sound. */
  keep?(): Promise<void>;
}

/** The way to the server: through the cache, sharing identical calls, and counted. */
export class Upstream {
  readonly #calls = new SharedCalls<Exchange>();

  constructor(
    private readonly client: SystemOneClient,
    private readonly cache: Cache | undefined,
    private readonly meter: UpstreamMeter | undefined,
  ) {}

  async exchange(request: SystemOneRequest, signal: AbortSignal | undefined): Promise<Exchange> {
    const body = requestBody(this.client.model, request);
    // Only a key that is stored has to be short, and to keep the user's words to itself.
    const key = this.cache
      ? createHash('sha256').update(`${this.client.endpoint}\n`).update(body).digest('hex')
      : body;
    if (this.cache) {
      const cached = restore(key, await this.cache.get(key));
      if (cached) {
        this.meter?.cacheHit();
        return cached;
      }
      this.meter?.cacheMiss();
    }
    return this.#calls.join(key, (shared) => this.#call(key, request, shared), signal);
  }

  /** Whether asking again would give the same answers from the cache. If so, that counts as having asked. */
  async stillHolds(entries: readonly CacheEntry[]): Promise<boolean> {
    for (const { key, text } of entries) if ((await this.cache?.get(key)) !== text) return false;
    entries.forEach(() => this.meter?.cacheHit());
    return true;
  }

  async #call(key: string, request: SystemOneRequest, signal: AbortSignal | undefined): Promise<Exchange> {
    try {
      const { model, answers, usage } = await this.client.ask(request, signal);
      this.meter?.upstreamCall(usage);
      const entry = (): string => JSON.stringify({ model, answers: withoutZeros(answers) });
      return { model, answers, keep: async () => this.cache?.set(key, entry()) };
    } catch (error) {
      if (!signal?.aborted) this.meter?.upstreamFailure();
      throw error;
    }
  }
}

/** A damaged entry is a miss. */
function restore(key: string, text: string | undefined): Exchange | undefined {
  if (text === undefined) return undefined;
  try {
    const { model, answers } = JSON.parse(text) as Record<string, unknown>;
    return typeof model === 'string' && isRecord(answers)
      ? { model, answers, source: { key, text } }
      : undefined;
  } catch {
    return undefined;
  }
}
