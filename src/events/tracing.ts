import type * as OpenTelemetry from '@opentelemetry/api';

import { isDispatcherError } from '../errors';
import { optional } from '../lazy';

const openTelemetry = optional<typeof OpenTelemetry>('@opentelemetry/api', {
  install: '@opentelemetry/api',
  neededBy: 'Tracing',
});

/** Null where the package is not installed. */
let api: typeof OpenTelemetry | null | undefined;

/** Names, codes and numbers only: never a sentence, a value, a message or a principal. */
export type SpanAttributes = Readonly<Record<`typesafe.${string}`, string | number | undefined>>;

/** Does the work as a span, under whichever span is active. */
export async function traced<T>(
  name: string,
  attributes: SpanAttributes,
  work: (annotate: (more: SpanAttributes) => void) => T | Promise<T>,
): Promise<T> {
  if (api === undefined) api = loadApi();
  if (!api) return work(() => undefined);
  const { trace, SpanStatusCode } = api;
  return trace.getTracer('tinystruct-typesafe').startActiveSpan(name, { attributes }, async (span) => {
    try {
      return await work((more) => span.setAttributes(more));
    } catch (error) {
      // Not `recordException`: a message or a stack may quote what a user typed.
      span.setAttribute('error.type', isDispatcherError(error) ? error.code : '_OTHER');
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}

function loadApi(): typeof OpenTelemetry | null {
  try {
    return openTelemetry();
  } catch (error) {
    if (isDispatcherError(error, 'MISSING_DEPENDENCY')) return null;
    throw error;
  }
}
