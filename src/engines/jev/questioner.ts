import { DispatcherError } from '../../errors';
import { bestFirst, type Choice, type Odds, readChoice, readYesNo } from './answers';
import type { CachedClient, Reply } from './cached-client';
import type { SystemOneQuestion } from './system-one';

export type Option = readonly [label: string, description: string | null];

/** A choice if it has options, and otherwise a yes/no question. */
export interface Question {
  readonly key: string;
  readonly instructions: string;
  /** The last is the way out, "none of these". Without one a choice always picks something. */
  readonly options?: readonly Option[];
  /** Where the options are too many for one choice, these are tried first. They end with a way out too. */
  readonly shortlist?: () => readonly Option[];
}

/** What a server takes in one request. */
export interface Limits {
  readonly maxQuestions: number;
  /** The way out counts as one. */
  readonly maxOptions: number;
  readonly maxRequestBytes: number;
  /** With the input. */
  readonly maxQuestionBytes: number;
}

/** Room for the body's own syntax and the model's name. */
const REQUEST_SYNTAX_BYTES = 200;
const QUESTION_SYNTAX_BYTES = ':{"type":"choice","instructions":,"criteria":{}},'.length;
const MAX_PARALLEL_REQUESTS = 8;
/** A group's best option is asked about again unless it is less likely than this. */
const LEAST_TO_GO_ON = 0.05;

/**
 * Puts questions about one input, in as many requests as the server's limits call for. An answer is checked
 * when it is read, so a fault in one that nobody needs does no harm.
 */
export class Questioner {
  readonly #inputBytes: number;
  readonly #replies: Reply[] = [];
  readonly #yesNos = new Map<string, unknown>();
  readonly #choices = new Map<string, () => Choice>();
  #isSound = true;

  constructor(
    private readonly input: string,
    private readonly client: CachedClient,
    private readonly limits: Limits,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#inputBytes = REQUEST_SYNTAX_BYTES + jsonBytes(input);
    // The other half of a question is for its options.
    const most = Math.floor(limits.maxQuestionBytes / 2);
    if (Buffer.byteLength(input) > most) {
      throw new DispatcherError('LIMIT_EXCEEDED', `Jev reads at most ${most} bytes of input. Shorten it.`);
    }
  }

  get model(): string {
    return this.#replies[0]?.model ?? '';
  }

  fitsOneRequest(questions: readonly Question[]): boolean {
    return questions.every((question) => this.#fits(question)) && this.#requestsFor(questions).length === 1;
  }

  async ask(questions: readonly Question[]): Promise<void> {
    const oversize = questions.filter((question) => !this.#fits(question));
    const tooLong = oversize.find(({ options }) => !options);
    if (tooLong) throw tooLongError(tooLong);
    const ordinary = questions.filter((question) => !oversize.includes(question));
    await inBatches(this.#requestsFor(ordinary), async (request) => {
      const answers = await this.#send(request);
      for (const { key, options } of request) {
        if (options) this.#choices.set(key, () => readChoice(key, answers[key], Object.fromEntries(options)));
        else this.#yesNos.set(key, answers[key]);
      }
    });
    for (const question of oversize) {
      const shortlist = question.shortlist?.() ?? [];
      const likely = shortlist.length > 1 ? await this.#choose(question, shortlist) : undefined;
      const isSettled = likely && likely.label !== shortlist.at(-1)?.[0];
      const choice = isSettled ? likely : await this.#choose(question, question.options ?? []);
      this.#choices.set(question.key, () => choice);
    }
  }

  /** The probability of yes. */
  yes(key: string): number {
    return readYesNo(key, this.#yesNos.get(key));
  }

  hasChoice(key: string): boolean {
    return this.#choices.has(key);
  }

  choice(key: string): Choice {
    const choice = this.#choices.get(key)?.() ?? readChoice(key, undefined, {});
    if (!choice.wasOffered) this.#isSound = false;
    return choice;
  }

  /** Caches the replies, unless an answer that was read had been made up. */
  async close(): Promise<void> {
    if (this.#isSound) await Promise.all(this.#replies.map(async (reply) => reply.keep?.()));
  }

  /**
   * More options than a question may hold are asked in groups, and then each group's best together. An option
   * is only as likely as in its weakest round. Each group is a request of its own, so that it keeps the key.
   */
  async #choose(question: Question, options: readonly Option[]): Promise<Choice> {
    const { key } = question;
    const wayOut = options.at(-1) as Option;
    const groups = this.#groupsOf(question, options.slice(0, -1), wayOut);
    if (groups.length < 2) {
      const answers = await this.#send([{ ...question, options }]);
      return readChoice(key, answers[key], Object.fromEntries(options));
    }
    const results = await inBatches(groups, (group) => this.#choose(question, [...group, wayOut]));
    const madeUp = results.find((result) => !result.wasOffered);
    if (madeUp) return madeUp;

    const bestOf = (result: Choice): Odds | undefined =>
      result.label === wayOut[0] ? result.runnersUp[0] : result;
    const open = results.filter(
      (result) => result.label !== wayOut[0] || (bestOf(result)?.probability ?? 0) >= LEAST_TO_GO_ON,
    );
    if (open.length < 2) return open[0] ?? results.reduce((a, b) => (b.probability < a.probability ? b : a));

    const winners = open.flatMap((result) => bestOf(result) ?? []);
    const best = new Map(winners.map(({ label, probability }) => [label, probability]));
    const final = await this.#choose(question, [...options.filter(([label]) => best.has(label)), wayOut]);
    const capped = ({ label, probability }: Odds): Odds => ({
      label,
      probability: Math.min(probability, best.get(label) ?? 1),
    });
    return { ...final, ...capped(final), runnersUp: final.runnersUp.map(capped).sort(bestFirst) };
  }

  #groupsOf(question: Question, options: readonly Option[], wayOut: Option): Option[][] {
    const room =
      this.limits.maxQuestionBytes - this.#inputBytes - bytesOf({ ...question, options: [wayOut] });
    // Groups of one would never narrow the choice.
    if (options.some((option) => 2 * bytesOfOption(option) > room)) throw tooLongError(question);
    return pack(options, this.limits.maxOptions - 1, room, bytesOfOption);
  }

  #fits(question: Question): boolean {
    const isFew = (question.options?.length ?? 0) <= this.limits.maxOptions;
    return isFew && this.#inputBytes + bytesOf(question) <= this.limits.maxQuestionBytes;
  }

  #requestsFor(questions: readonly Question[]): Question[][] {
    const { maxQuestions, maxRequestBytes } = this.limits;
    return pack(questions, maxQuestions, maxRequestBytes - this.#inputBytes, bytesOf);
  }

  async #send(asked: readonly Question[]): Promise<Reply['answers']> {
    const questions = Object.fromEntries(asked.map((question) => [question.key, onTheWire(question)]));
    const reply = await this.client.ask({ state: this.input, questions }, this.signal);
    this.#replies.push(reply);
    return reply.answers;
  }
}

function tooLongError({ key }: Question): DispatcherError {
  const message = `The question "${key}" is too long for Jev. Shorten its descriptions, or the input.`;
  return new DispatcherError('LIMIT_EXCEEDED', message);
}

function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** `"label":null,` is one byte shorter than `["label",null]`. */
export function bytesOfOption(option: Option): number {
  return jsonBytes(option) - 1;
}

function bytesOf({ key, instructions, options = [] }: Question): number {
  const fixed = QUESTION_SYNTAX_BYTES + jsonBytes(key) + jsonBytes(instructions);
  return options.reduce((sum, option) => sum + bytesOfOption(option), fixed);
}

function onTheWire({ instructions, options }: Question): SystemOneQuestion {
  if (!options) return { type: 'noul', instructions };
  return { type: 'choice', instructions, criteria: Object.fromEntries(options) };
}

/** Splits a list, in order, into runs that keep within a count and a size. An item over the size stands alone. */
function pack<T>(
  items: readonly T[],
  maxCount: number,
  maxBytes: number,
  sizeOf: (item: T) => number,
): T[][] {
  const runs: T[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const run = runs.at(-1);
    if (run && run.length < maxCount && size <= room) {
      run.push(item);
      room -= size;
    } else {
      runs.push([item]);
      room = maxBytes - size;
    }
  }
  return runs;
}

async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += MAX_PARALLEL_REQUESTS) {
    results.push(...(await Promise.all(items.slice(start, start + MAX_PARALLEL_REQUESTS).map(work))));
  }
  return results;
}
