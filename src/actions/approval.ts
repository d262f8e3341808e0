/** An action's `approval`: who has to agree to a call before it runs. */
import type { Caller } from './caller';

/** So many people of one group, none of whom asked for the call. */
export interface Approvers {
  readonly by: string;
  readonly count: number;
}

/** `true` asks for the requester's own confirmation. `count` is 1 by default. */
export type ApprovalAnswer = boolean | { readonly by: string; readonly count?: number };

export interface ApprovalRequest {
  readonly action: string;
  /** What the method will get, by key. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- A decorator cannot see the method's types.
  readonly args: Readonly<Record<string, any>>;
  /** Who asks. It is never stored, so `context` is empty when the rule is asked again for an approver. */
  readonly caller: Caller;
}

export type ApprovalRule = (request: ApprovalRequest) => ApprovalAnswer | Promise<ApprovalAnswer>;

export const MAX_APPROVERS = 100;
export const ANSWER_FORMS = `false, true or { by: 'GROUP', count?: 1 to ${MAX_APPROVERS} }`;

/** A forgotten `return` or a misspelt `count` must not pass for a milder answer. */
export function isApprovalAnswer(answer: unknown): answer is ApprovalAnswer {
  if (typeof answer === 'boolean') return true;
  const { by, count = 1, ...others } = Object(answer) as Record<string, unknown>;
  const isCount = Number.isInteger(count) && Number(count) >= 1 && Number(count) <= MAX_APPROVERS;
  return typeof by === 'string' && by.trim() !== '' && isCount && Object.keys(others).length === 0;
}

/** The least that satisfies every list. Undefined where that is nobody. */
export function combine(...lists: (readonly Approvers[] | undefined)[]): Approvers[] | undefined {
  const counts = new Map<string, number>();
  for (const { by, count } of lists.flatMap((list) => list ?? []))
    counts.set(by, Math.max(count, counts.get(by) ?? 0));
  return counts.size > 0 ? [...counts].map(([by, count]) => ({ by, count })) : undefined;
}

/** As in `2 of "managers" and 1 of "finance"`. */
export function describeApprovers(approvers: readonly Approvers[]): string {
  return approvers.map(({ by, count }) => `${count} of ${JSON.stringify(by)}`).join(' and ');
}
