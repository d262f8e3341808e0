/**
 * A preview is a held call that exists only so that "Run" runs what was shown. There is at most one, and
 * when the person moves on it is rejected, so that previews neither pile up nor pass for calls to approve.
 */
import { api } from './api.js';
import { failureOf } from './connection.js';
import type { Held, Rejected } from './shapes.js';

const BEYOND_REJECTING = /^(?:PENDING_|WRONG_PRINCIPAL)/;

class Previews {
  #current: string | undefined;
  #turn = 0;
  #opening: Promise<unknown> = Promise.resolve();
  readonly #hidden = new Set<string>();
  /** Abandoned, but the server could not be told yet. */
  readonly #unrejected = new Set<string>();

  /** Gives undefined, and rejects what was held, if the person has moved on by the time the answer comes. */
  async open<Answer extends { result: Held | Rejected }>(
    request: Promise<Answer>,
  ): Promise<Answer | undefined> {
    this.abandon();
    const turn = this.#turn;
    const adopted = request.then(({ result }) => {
      if (result.status === 'REJECTED') return;
      this.#hidden.add(result.pendingId);
      if (turn === this.#turn) this.#current = result.pendingId;
      else void this.#reject(result.pendingId);
    });
    this.#opening = Promise.allSettled([this.#opening, adopted]).then(() => undefined);
    await Promise.allSettled([adopted]);
    return turn === this.#turn ? request : undefined;
  }

  abandon(): void {
    this.#turn++;
    if (this.#current) void this.#reject(this.#current);
    this.#current = undefined;
  }

  /** The person has taken the call up, to run it or to keep it. From here on it is a held call like any other. */
  release(call: Held | undefined): void {
    if (!call || call.pendingId !== this.#current) return;
    this.#hidden.delete(call.pendingId);
    this.#current = undefined;
  }

  async leaveOut<Listed extends { pendingId: string }>(calls: readonly Listed[]): Promise<Listed[]> {
    // The list may hold a preview whose own answer is still on its way.
    await this.#opening;
    for (const pendingId of [...this.#unrejected]) void this.#reject(pendingId);
    return calls.filter(({ pendingId }) => !this.#hidden.has(pendingId));
  }

  async #reject(pendingId: string): Promise<void> {
    this.#unrejected.delete(pendingId);
    try {
      await api.reject(pendingId);
    } catch (error) {
      if (!BEYOND_REJECTING.test(failureOf(error).code)) this.#unrejected.add(pendingId);
    }
  }
}

export const previews = new Previews();
