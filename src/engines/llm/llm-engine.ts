import type { Signature } from '../../actions/signature';
import { DispatcherError } from '../../errors';
import {
  decodeReply,
  ExtractionError,
  type ExtractionReport,
  extractWithReport,
  type SemanticValidator,
  type Transport,
} from '../../extract';
import { metered, type UpstreamMeter } from '../../events/metrics';
import { remembered } from '../../remembered';
import type { Engine, Reading, ReadRequest } from '../engine';
import { speltConstants } from '../spelt-constants';
import { ArgumentReader } from './argument-reader';
import {
  type ActionAnswer,
  actionQuestion,
  type ArgumentAnswer,
  argumentQuestion,
  NONE,
  type Question,
} from './questions';

export interface LlmEngineOptions {
  readonly transport: Transport;
  /** The name in results, where the provider's replies have none. */
  readonly model?: string | undefined;
  /** Calls to the model for each question, the first included. Default: 3. */
  readonly maxAttempts?: number | undefined;
  /** The cap on each reply. */
  readonly maxTokens?: number | undefined;
  readonly meter?: UpstreamMeter | undefined;
}

/** OpenAI limits the size of an enum past this. */
const MANY_CONSTANTS = 250;
const NO_MATCH = { action: null, ranking: [], gates: {}, arguments: {} } as const;

/**
 * Reads a sentence with a chat model, in two questions: the action, then its arguments. One schema for all the
 * actions' arguments would pass the providers' limits with a few dozen actions.
 */
export function createLlmEngine(options: LlmEngineOptions): Engine {
  // Extraction compiles a schema once for as long as it is the same object.
  const aboutAction = remembered(actionQuestion);
  const aboutArguments = remembered(argumentQuestion);

  const read = async (request: ReadRequest): Promise<Reading> => {
    const { input, actions, conventions } = request;
    const first = await ask<ActionAnswer>(options, aboutAction(actions), request);
    const model = first.model ?? options.model ?? 'llm';
    if (!first.answer) return { ...NO_MATCH, model };

    const routed = { ...readAction(first.answer), arguments: {}, model };
    const signature = actions.find(({ name }) => name === routed.action);
    const isWanted = first.answer.asksNow && first.answer.oneCall;
    if (!signature || !isWanted) return routed;

    const reader = new ArgumentReader(signature, input, conventions);
    if (signature.parameters.length === 0) {
      const { exact, unhonoured } = reader.readExactness(first.answer);
      return { ...routed, gates: { ...routed.gates, exact }, unhonoured };
    }
    const { answer } = await ask<ArgumentAnswer>(
      options,
      aboutArguments(narrowed(signature, input)),
      request,
      (given) => reader.problemsWith(given),
    );
    if (!answer) return { ...NO_MATCH, model };
    const { exact, unhonoured } = reader.readExactness(answer);
    const gates = { ...routed.gates, exact, complete: answer.confidence };
    return { ...routed, gates, arguments: reader.read(answer), unhonoured };
  };

  return { name: 'llm', uncalibrated: true, read };
}

/**
 * Gives no answer where the model refuses. One that is still wrong after the last reprompt is given as it is,
 * for the dispatcher to refuse.
 */
async function ask<Answer>(
  { transport: bare, meter, maxAttempts, maxTokens }: LlmEngineOptions,
  { instructions, schema, openSchema }: Question,
  { input, signal }: ReadRequest,
  check?: SemanticValidator<Answer>,
): Promise<{ answer: Answer | undefined; model: string | undefined }> {
  const transport: Transport = {
    capabilities: bare.capabilities,
    send: (request, stop) => metered(bare.send(request, stop), meter, stop),
  };
  const validators = check && [check as SemanticValidator<unknown>];
  const options = { transport, instructions, validators, maxAttempts, maxTokens, signal };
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

/** A chat model's yes or no has no degrees, so its doubt shows only in the action's probability. */
function readAction(answer: ActionAnswer): Pick<Reading, 'action' | 'ranking' | 'gates'> {
  const { action, confidence, runnersUp = [] } = answer;
  const ceiling = action === NONE ? 1 : confidence;
  const ranked = new Map([[action, confidence]]);
  for (const other of runnersUp) {
    if (!ranked.has(other.action)) ranked.set(other.action, Math.min(other.confidence, ceiling));
  }
  ranked.delete(NONE);
  return {
    action: action === NONE ? null : action,
    ranking: Array.from(ranked, ([name, probability]) => ({ action: name, probability })),
    gates: { request: Number(answer.asksNow), single: Number(answer.oneCall) },
  };
}

/** Of very many constants the model is shown only those that the input spells, if it spells any. */
function narrowed(signature: Signature, input: string): Signature {
  const parameters = signature.parameters.map((parameter) => {
    const spelt =
      parameter.constants.length > MANY_CONSTANTS ? speltConstants(parameter.constants, input) : [];
    return spelt.length > 0 ? { ...parameter, constants: spelt } : parameter;
  });
  const isSame = parameters.every((parameter, index) => parameter === signature.parameters[index]);
  return isSame ? signature : { ...signature, parameters };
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
