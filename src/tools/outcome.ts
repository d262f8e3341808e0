/** What a model is told about its call. */
import { describeApprovers } from '../actions/approval';
import type { Parameter } from '../actions/signature';
import type { Cancelled, Executed, NeedsConfirmation, Rejected, Result } from '../dispatch/results';
import { isDispatcherError, messageOf } from '../errors';
import type { FieldError } from '../extract';
import { renderPath } from '../extract/core/json';
import { propertyPath } from './input-schema';

interface Explained {
  /** In plain words, whether the call has run and what the model should do next. */
  readonly message: string;
}

export interface RefusedCall extends Omit<Rejected, 'code' | 'problems' | 'missing'>, Explained {
  readonly code: Rejected['code'] | 'INCOMPLETE_REPLY';
  /** Addressed by JSONPath into the call's arguments. */
  readonly errors?: readonly FieldError[];
}

export interface Failure extends Explained {
  readonly code: string;
}

export type ToolOutcome =
  | Executed
  | (NeedsConfirmation & Explained)
  | RefusedCall
  | (Cancelled & Explained)
  | (Failure & { readonly status: 'ERROR' });

const HELD =
  'This call has NOT run. It is waiting for a person to approve it, which you cannot do for them. ' +
  'Tell them what is waiting, and do not call it again.';

export function outcomeOf(result: Result, parameters: readonly Parameter[] = []): ToolOutcome {
  if (result.status === 'EXECUTED') return result;
  if (result.status === 'NEEDS_CONFIRMATION') return held(result);
  const { problems = [], missing = [], ...rejected } = result;
  const errors = [...problems, ...missing.map((key) => ({ key, message: 'is required' }))].map(
    ({ key, message }) => {
      const path = key ? propertyPath(parameters.find((parameter) => parameter.key === key) ?? { key }) : [];
      return { path: renderPath(path), message };
    },
  );
  return refused(rejected, errors);
}

export function held(call: NeedsConfirmation, ...advice: string[]): ToolOutcome {
  const { approvers } = call;
  const who =
    approvers && `It needs ${describeApprovers(approvers)}. The person whom you act for does not count.`;
  return { ...call, message: [HELD, ...(who ? [who] : advice)].join(' ') };
}

export function refused(
  refusal: Omit<RefusedCall, 'status' | 'message' | 'errors'>,
  errors: readonly FieldError[] = [],
): RefusedCall {
  const rejected = { status: 'REJECTED', ...refusal } as const;
  if (errors.length === 0) return { ...rejected, message: 'This call has not run.' };
  const message =
    'This call has not run. Correct the errors and call again. Ask for any value that you lack.';
  return { ...rejected, errors, message };
}

export function failureOf(error: unknown): Failure {
  const code = isDispatcherError(error) ? error.code : 'INTERNAL';
  // A model that took the failure for "nothing happened" would try again.
  const warning =
    code === 'ACTION_FAILED' ? ' (The action had started, and may have taken effect in part.)' : '';
  return { code, message: messageOf(error) + warning };
}

/** A held call is no error: a model that saw one would try again. */
export function isError({ status }: ToolOutcome): boolean {
  return status !== 'EXECUTED' && status !== 'NEEDS_CONFIRMATION';
}
