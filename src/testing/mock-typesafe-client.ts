import type { SystemOneClient, SystemOneReply, SystemOneRequest } from '../engines/jev/system-one';
import { throwIfAborted } from '../errors';
import { type MockReading, scriptedAnswers } from './scripted-answers';

/** A reading, an error to fail with, or a function of the sentence that gives either. */
export type MockScript =
  MockReading | Error | ((input: string) => MockReading | Error | Promise<MockReading | Error>);

/**
 * Stands in for Jev in tests. Everything after the model is real: the checks, the thresholds and the holding.
 *
 * @example
 * const client = new MockTypesafeClient()
 *   .on('delete user Bob', { action: 'delete-user', arguments: { name: 'Bob' }, probability: 0.97 });
 * const dispatcher = await createDispatcher({ registry, client, properties });
 */
export class MockTypesafeClient implements SystemOneClient {
  readonly endpoint = 'mock:';
  readonly model = 'jev-mock';
  /** Every request so far, oldest first. */
  readonly requests: SystemOneRequest[] = [];
  readonly #rules: { sentence: string | RegExp; script: MockScript }[] = [];

  /** @param otherwise For a sentence that no rule matches. By default no action fits it. */
  constructor(private readonly otherwise: MockScript = { action: null }) {}

  /** Scripts one sentence, or all that match a pattern. The latest rule wins. */
  on(sentence: string | RegExp, script: MockScript): this {
    this.#rules.unshift({ sentence, script });
    return this;
  }

  async ask(request: SystemOneRequest, signal?: AbortSignal): Promise<SystemOneReply> {
    const { state: input } = request;
    // A copy through JSON is what a server would see.
    this.requests.push(JSON.parse(JSON.stringify(request)) as SystemOneRequest);
    const rule = this.#rules.find(({ sentence }) =>
      typeof sentence === 'string' ? sentence.trim() === input.trim() : input.search(sentence) >= 0,
    );
    const script = rule?.script ?? this.otherwise;
    const reading = typeof script === 'function' ? await script(input) : script;
    throwIfAborted(signal);
    if ('message' in reading) throw reading;
    return {
      model: this.model,
      answers: scriptedAnswers(request, reading),
      usage: { inputTokens: 0, outputTokens: 0 },
    };
  }
}
