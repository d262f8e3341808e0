import { callError, quotable, statusError, type StatusExplanation } from '../../net/failures';
import type { HttpCall, HttpReply } from '../../net/http-call';
import { isRecord, type SystemOneReply } from './system-one';

const ADVICE_BY_STATUS = new Map([
  [401, 'Check TYPESAFE_API_KEY or typesafe.api-key.'],
  [403, 'Check TYPESAFE_API_KEY or typesafe.api-key.'],
  [400, 'Check typesafe.model, typesafe.limits.max-questions and typesafe.limits.max-options.'],
  [404, 'Check typesafe.endpoint: it is the whole URL, and usually ends in /v1/systemone.'],
  [413, 'Shorten the input or the descriptions.'],
]);

/** The answers in an HTTP reply, or the error that it stands for. */
export function readReply(call: HttpCall, reply: HttpReply, requestedModel: string): SystemOneReply {
  const body = parsedOrNothing(reply.text);
  if (reply.status !== 200) throw statusError(call, reply, explain(reply, body));
  // Cloudflare wraps the reply in `result`.
  const { model, answers, usage } = fieldsOf(fieldsOf(body).result ?? body);
  if (!isRecord(answers)) {
    const problem = 'sent a reply without answers. Check that typesafe.endpoint is a System One server.';
    throw callError('UPSTREAM_INVALID_RESPONSE', call, problem);
  }
  const { input_tokens, output_tokens } = fieldsOf(usage);
  return {
    model: typeof model === 'string' && model ? quotable(model, call.secret) : requestedModel,
    answers,
    usage: { inputTokens: countOf(input_tokens), outputTokens: countOf(output_tokens) },
  };
}

function explain({ status, text, headers }: HttpReply, body: unknown): StatusExplanation {
  if (status === 403 && text.trimStart().startsWith('<')) {
    const advice =
      'A firewall in front of it blocked the request, as it may for input that holds a shell command.';
    return { code: 'UPSTREAM_BAD_REQUEST', advice };
  }
  const { detail, error } = fieldsOf(body);
  const reason = reasonIn(detail ?? error);
  const requestId = headers['x-typesafe-request-id'];
  return {
    detail: [requestId && `request ${String(requestId)}`, reason].filter(Boolean).join(': '),
    advice: ADVICE_BY_STATUS.get(reason === 'max_tokens_exceeded' ? 413 : status),
  };
}

/** Takes only the messages, because the rest of a validation error repeats the user's words. */
function reasonIn(detail: unknown): string {
  if (typeof detail === 'string') return detail;
  if (Array.isArray(detail)) return detail.map((entry) => reasonIn(fieldsOf(entry).msg)).join('; ');
  const { message, error_type } = fieldsOf(detail);
  return [message, error_type].find((text) => typeof text === 'string') ?? '';
}

function parsedOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isRecord(value) ? value : {};
}

function countOf(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}
