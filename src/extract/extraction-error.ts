import { DispatcherError, type ErrorCode, isDispatcherError, messageOf } from '../errors';
import { type ExtractionReport, type FieldError, renderError } from './core/report';
import type { Failure } from './core/session';

/** An extraction that gave no value. Whatever went wrong, the report shows what was tried. */
export class ExtractionError extends DispatcherError {
  override readonly name = 'ExtractionError';

  constructor(
    code: ErrorCode,
    message: string,
    readonly report: ExtractionReport,
    options?: ErrorOptions,
  ) {
    super(code, message, options);
  }

  /** The problems with the last attempt. */
  get errors(): readonly FieldError[] {
    return this.report.attempts.at(-1)?.errors ?? [];
  }
}

export function summarise(errors: readonly FieldError[]): string {
  const more = errors.length > 3 ? `; and ${errors.length - 3} more` : '';
  return errors.slice(0, 3).map(renderError).join('; ') + more;
}

/** `cause` is what the transport threw, if that is why the extraction failed. */
export function errorFor(failure: Failure, report: ExtractionReport, cause: unknown): ExtractionError {
  const { length } = report.attempts;
  const attempts = `${length} attempt${length === 1 ? '' : 's'}`;
  const problems = summarise(report.attempts.at(-1)?.errors ?? []);
  const explanations: Record<Failure, [ErrorCode, string]> = {
    invalid: [
      'EXTRACTION_INVALID',
      `No valid value came in ${attempts}: ${problems}. Check that the input holds the data.`,
    ],
    truncated: [
      'EXTRACTION_TRUNCATED',
      `The reply was still cut off after ${attempts}. Raise the token limit, or ask for less.`,
    ],
    refused: ['EXTRACTION_REFUSED', 'The model refused to answer. Its words, if any, are in the report.'],
    budget: [
      'EXTRACTION_BUDGET',
      `The token budget was spent after ${attempts}: ${problems}. Raise tokenBudget.`,
    ],
    transport: [isDispatcherError(cause) ? cause.code : 'UPSTREAM_UNAVAILABLE', messageOf(cause)],
  };
  return new ExtractionError(
    ...explanations[failure],
    report,
    failure === 'transport' ? { cause } : undefined,
  );
}
