import { DispatcherError } from '../../errors';
import { type Choice, readChoice, readYesNo } from './answers';
import { chooseInHeats } from './heats';
import {
  bytesOf,
  bytesOfOption,
  type Limits,
  MAX_QUESTION_BYTES,
  MAX_REQUEST_BYTES,
  type Menu,
  onTheWire,
  type Option,
  pack,
  type Question,
} from './questions';
import type { CacheEntry, Exchange, Upstream } from './upstream';

/** One sentence never has more requests than this under way for one round of questions. */
const MAX_PARALLEL_REQUESTS = 8;
/** Half of what a question may hold, so that there is room for options. */
const MAX_INPUT_BYTES = MAX_QUESTION_BYTES / 2;

/**
 * All that is asked about one sentence, in as many requests as the server's limits call for. An answer is
 * checked when it is read, so a fault in one that nobody needs does no harm.
 */
export class Interview {
  readonly #inputBytes: number;
  readonly #exchanges: Exchange[] = [];
  readonly #yesNos = new Map<string, unknown>();
  readonly #choices = new Map<string, () => Choice>();
  #isSound = true;

  constructor(
    private readonly input: string,
    private readonly upstream: Upstream,
    private readonly limits: Limits,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#inputBytes = Buffer.byteLength(input);
    if (this.#inputBytes > MAX_INPUT_BYTES) {
      throw new DispatcherError(
        'LIMIT_EXCEEDED',
        `Jev reads at most ${MAX_INPUT_BYTES} bytes of input. Shorten it.`,
      );
    }
  }

  get model(): string {
    return this.#exchanges[0]?.model ?? '';
  }

  /** The cache's entries, if every answer came from there. */
  get sources(): CacheEntry[] | undefined {
    const sources = this.#exchanges.flatMap(({ source }) => source ?? []);
    return sources.length === this.#exchanges.length ? sources : undefined;
  }

  fitsOneRequest(questions: readonly Question[]): boolean {
    return questions.every((question) => this.fits(question)) && this.#requestsFor(questions).length === 1;
  }

  /** Whether a server takes this as one question. */
  fits(question: Question): boolean {
    const optionCount = (question.menu?.options.length ?? 0) + 1;
    return (
      optionCount <= this.limits.maxOptions && this.#inputBytes + bytesOf(question) <= MAX_QUESTION_BYTES
    );
  }

  async ask(questions: readonly Question[]): Promise<void> {
    const isOversize = (question: Question): boolean => question.menu !== undefined && !this.fits(question);
    const ordinary = questions.filter((question) => !isOversize(question));
    await inBatches(this.#requestsFor(ordinary), async (request) => {
      const answerTo = await this.#send(request);
      for (const { key, menu } of request) {
        if (menu) this.#choices.set(key, () => readChoice(key, answerTo(key), menu));
        else this.#yesNos.set(key, answerTo(key));
      }
    });
    for (const question of questions.filter(isOversize)) {
      const choice = await this.#choose(question, question.menu as Menu);
      this.#choices.set(question.key, () => choice);
    }
  }

  /** The probability of yes. */
  yes(key: string): number {
    return readYesNo(key, this.#yesNos.get(key));
  }

  /** Nothing where no such choice was asked. */
  choice(key: string): Choice | undefined {
    const choice = this.#choices.get(key)?.();
    if (choice?.wasOffered === false) this.#isSound = false;
    return choice;
  }

  /** Caches the replies, unless an answer that was read had been made up. */
  async close(): Promise<void> {
    if (this.#isSound) await Promise.all(this.#exchanges.map(async (exchange) => exchange.keep?.()));
  }

  /** Each heat is a request of its own, so that it can keep the question's key. */
  async #choose(question: Question, menu: Menu): Promise<Choice> {
    const { key, instructions } = question;
    const heats = this.#heatsFor(question, menu);
    if (heats.length > 1) {
      return chooseInHeats(heats, menu.wayOut, (menus) =>
        inBatches(menus, (heat) => this.#choose(question, heat)),
      );
    }
    const answerTo = await this.#send([{ key, instructions, menu }]);
    return readChoice(key, answerTo(key), menu);
  }

  #heatsFor({ key, instructions }: Question, { options, wayOut }: Menu): Option[][] {
    const room =
      MAX_QUESTION_BYTES - this.#inputBytes - bytesOf({ key, instructions }) - bytesOfOption(wayOut);
    // Heats of one would never narrow the field.
    if (options.some((option) => 2 * bytesOfOption(option) > room)) {
      throw new DispatcherError(
        'LIMIT_EXCEEDED',
        `The question "${key}" is too long for Jev. Shorten its descriptions.`,
      );
    }
    return pack(options, this.limits.maxOptions - 1, room, bytesOfOption);
  }

  #requestsFor(questions: readonly Question[]): Question[][] {
    return pack(questions, this.limits.maxQuestions, MAX_REQUEST_BYTES - this.#inputBytes, bytesOf);
  }

  async #send(asked: readonly Question[]): Promise<(key: string) => unknown> {
    const questions = Object.fromEntries(asked.map((question) => [question.key, onTheWire(question)]));
    const exchange = await this.upstream.exchange({ state: this.input, questions }, this.signal);
    this.#exchanges.push(exchange);
    return (key) => exchange.answers[key];
  }
}

async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += MAX_PARALLEL_REQUESTS) {
    results.push(...(await Promise.all(items.slice(start, start + MAX_PARALLEL_REQUESTS).map(work))));
  }
  return results;
}
