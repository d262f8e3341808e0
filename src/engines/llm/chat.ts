import { DispatcherError } from '../../errors';
import {
  decodeReply,
  ExtractionError,
  type ExtractionReport,
  extractWithReport,
  type SemanticValidator,
  type Transport,
} from '../../extract';
import type { UpstreamMeter } from '../../events/metrics';
import type { ReadRequest } from '../engine';
import type { Question } from './question';

export interface ChatOptions {
  readonly transport: Transport;
  /** Calls to the model for each question, the first included. Default: 3. */
  readonly maxAttempts?: number | undefined;
  /** The cap on each reply. */
  readonly maxTokens?: number | undefined;
  readonly meter?: UpstreamMeter | undefined;
}

export interface Answered<Answer> {
  /** Undefined where the model refused to answer. */
  readonly answer: Answer | undefined;
  /** As the provider names it. */
  readonly model: string | undefined;
}

/** Puts questions about a sentence to a chat model, through typed extraction, and counts each request. */
export class Chat {
  readonly #transport: Transport;

  constructor(private readonly options: ChatOptions) {
    const { transport, meter } = options;
    this.#transport = meter ? metered(transport, meter) : transport;
  }

  /** An answer that is still wrong after the last reprompt is given as it is, for the dispatcher to refuse. */
  async ask<Answer>(
    { instructions, schema, openSchema }: Question,
    { input, signal }: ReadRequest,
    check?: SemanticValidator<Answer>,
  ): Promise<Answered<Answer>> {
    const { maxAttempts, maxTokens } = this.options;
    const validators = check && [check as SemanticValidator<unknown>];
    const options = { transport: this.#transport, instructions, validators, maxAttempts, maxTokens, signal };
    try {
      const { value, report } = await extractWithReport(schema, input, options);
      return { answer: value as Answer, model: modelIn(report) };
    } catch (error) {
      if (!(error instanceof ExtractionError)) throw error;
      const model = modelIn(error.report);
      if (error.code === 'EXTRACTION_REFUSED') return { answer: undefined, model };
      const last = error.report.attempts.at(-1);
      const decoded = last?.stop === 'complete' ? await decodeReply(openSchema, last.raw) : undefined;
      if (decoded?.ok) return { answer: decoded.value as Answer, model };
      throw withoutReport(error);
    }
  }
}

function modelIn({ attempts }: ExtractionReport): string | undefined {
  return attempts.findLast(({ model }) => model)?.model;
}

/** A report, and a message about a bad reply, quote the user's words, and errors get logged. */
function withoutReport({ code, message }: ExtractionError): DispatcherError {
  if (!code.startsWith('EXTRACTION_')) return new DispatcherError(code, message);
  const problem =
    code === 'EXTRACTION_TRUNCATED'
      ? "The chat model's answer was cut off. Raise typesafe.llm.max-tokens."
      : 'The chat model gave no usable answer. Try another typesafe.llm.mode or typesafe.llm.model.';
  return new DispatcherError('UPSTREAM_INVALID_RESPONSE', problem);
}

function metered(transport: Transport, meter: UpstreamMeter): Transport {
  return {
    capabilities: transport.capabilities,
    async send(request, signal) {
      try {
        const reply = await transport.send(request, signal);
        meter.upstreamCall(reply.usage ?? { inputTokens: 0, outputTokens: 0 });
        return reply;
      } catch (error) {
        if (!signal?.aborted) meter.upstreamFailure();
        throw error;
      }
    },
  };
}
