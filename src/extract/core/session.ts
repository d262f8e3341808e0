import { andThen, type Eventually, runChecks, type SemanticValidator, type Target } from './checks';
import { decodeText, refusal } from './decode';
import { lower } from './lower/lower';
import { reprompt, systemPrompt } from './prompts';
import { type Attempt, type Decoded, type ExtractionReport, totalUsage } from './report';
import type { Capabilities, Message, ModelReply, ModelRequest } from './transport';

export interface SessionOptions<T> {
  /** Replaces the general instruction to extract data. The format is appended to it. */
  readonly instructions?: string | undefined;
  readonly validators?: readonly SemanticValidator<T>[] | undefined;
  /** Calls to the model, the first included. The default is 3. */
  readonly maxAttempts?: number | undefined;
  /** The cap on each reply. */
  readonly maxTokens?: number | undefined;
  /** No further attempt is made once this many tokens, input and output, are spent. */
  readonly tokenBudget?: number | undefined;
}

export type Failure = 'invalid' | 'truncated' | 'refused' | 'budget' | 'transport';

export type Step<T> =
  | { readonly kind: 'request'; readonly request: ModelRequest }
  | { readonly kind: 'done'; readonly value: T; readonly report: ExtractionReport }
  | { readonly kind: 'failed'; readonly failure: Failure; readonly report: ExtractionReport };

/** What a request came to: a reply, or the message of the failure that prevented one. */
export type Outcome = (ModelReply | { readonly error: string; readonly text?: string }) & {
  readonly durationMs?: number;
};

const UNFINISHED = {
  truncated: 'the reply was cut off before its end',
  refused: 'the model refused to answer',
  failed: 'the provider did not finish the reply',
} as const;

/** One extraction as a state machine. It does no I/O, so the same outcomes always lead to the same steps. */
export class ExtractionSession<T> {
  /** The key that the model is asked to put the value under, if any. */
  readonly envelope: string | undefined;
  readonly #first: ModelRequest;
  readonly #fallback: readonly string[] | undefined;
  readonly #attempts: Attempt[] = [];
  #isWaiting = false;

  constructor(
    private readonly target: Target<T>,
    input: string,
    capabilities: Capabilities,
    private readonly options: SessionOptions<T>,
  ) {
    const { root } = target.model;
    let format: ModelRequest['format'] = { mode: capabilities.mode === 'json' ? 'json' : 'prompt' };
    let schemaInPrompt = true;
    if (capabilities.mode === 'native') {
      const lowered = lower(target.model, capabilities.dialect);
      this.envelope = lowered.envelope;
      if (lowered.recommendPromptFallback) this.#fallback = lowered.reasons;
      else
        [format, schemaInPrompt] = [
          { mode: 'native', schema: lowered.schema },
          capabilities.schemaInPrompt ?? false,
        ];
    } else if (format.mode === 'json' && root.shapes.some(({ type }) => type !== 'object'))
      this.envelope = 'value';
    this.#first = {
      system: systemPrompt(options.instructions, schemaInPrompt ? root : undefined, this.envelope),
      messages: [{ role: 'user', content: input }],
      format,
    };
  }

  start(): Step<T> {
    if (this.#isWaiting || this.#attempts.length > 0) throw new Error('This session has already started.');
    return this.#request([]);
  }

  /** Takes the outcome of the last request. It answers with a promise only if a validator does. */
  feed(outcome: Outcome): Eventually<Step<T>> {
    if (!this.#isWaiting) throw new Error('This session is not waiting for a reply.');
    this.#isWaiting = false;
    if ('error' in outcome) {
      this.#record({ ...outcome, text: outcome.text ?? '', stop: 'failed' }, refusal(outcome.error));
      return this.#fail('transport');
    }
    const { text, stop } = outcome;
    const decoded =
      stop === 'complete' ? decodeText(this.target.model, text, this.envelope) : refusal(UNFINISHED[stop]);
    return andThen(runChecks(decoded, this.target, this.options.validators), (checked) =>
      this.#decide(outcome, checked),
    );
  }

  #decide(reply: ModelReply, decoded: Decoded<T>): Step<T> {
    this.#record(reply, decoded);
    if (decoded.ok) return { kind: 'done', value: decoded.value, report: this.#report() };
    if (reply.stop === 'refused') return this.#fail('refused');
    if (this.#attempts.length >= (this.options.maxAttempts ?? 3)) {
      return this.#fail(reply.stop === 'truncated' ? 'truncated' : 'invalid');
    }
    if (this.#tokensLeft() <= 0) return this.#fail('budget');
    // Only the latest output is pinned, so that a request does not grow with each attempt. Providers refuse an empty turn.
    return this.#request([
      { role: 'assistant', content: reply.text.trim() === '' ? '(no answer)' : reply.text },
      { role: 'user', content: reprompt(decoded.errors, reply.stop, this.target.model.root) },
    ]);
  }

  #request(followUp: Message[]): Step<T> {
    this.#isWaiting = true;
    const { maxTokens } = this.options;
    const messages = [...this.#first.messages, ...followUp];
    return {
      kind: 'request',
      request: { ...this.#first, messages, ...(maxTokens !== undefined && { maxTokens }) },
    };
  }

  #tokensLeft(): number {
    const { inputTokens, outputTokens } = totalUsage(this.#attempts);
    return (this.options.tokenBudget ?? Infinity) - inputTokens - outputTokens;
  }

  #record(
    { text, stop, usage, model, durationMs }: ModelReply & { durationMs?: number },
    decoded: Decoded<unknown>,
  ): void {
    this.#attempts.push({
      ...(model !== undefined && { model }),
      raw: text,
      stop,
      repairs: decoded.repairs,
      alignments: decoded.alignments,
      errors: decoded.ok ? [] : decoded.errors,
      usage: usage ?? { inputTokens: 0, outputTokens: 0 },
      ...(durationMs !== undefined && { durationMs }),
    });
  }

  #fail(failure: Failure): Step<T> {
    return { kind: 'failed', failure, report: this.#report() };
  }

  #report(): ExtractionReport {
    const attempts = [...this.#attempts];
    const durationMs = attempts.reduce((sum, attempt) => sum + (attempt.durationMs ?? 0), 0);
    return {
      attempts,
      usage: totalUsage(attempts),
      durationMs,
      ...(this.#fallback && { promptFallback: this.#fallback }),
    };
  }
}
