/** What became of a call, as the server says it, in staff's words. */
import type { Child } from '../dom.js';
import { notice, type Tag } from '../parts/notice.js';
import { session } from '../server/api.js';
import type { Failure } from '../server/connection.js';
import type { CallStatus, KnownOutcome } from '../server/shapes.js';
import { counted, joined, personOf, verbatim } from '../text.js';

export type Ending = CallStatus & { readonly state: KnownOutcome };

export const OUTCOMES: Record<KnownOutcome, Tag> = {
  RUNNING: ['plain', 'Running'],
  COMPLETED: ['good', 'Done'],
  FAILED: ['bad', 'Failed'],
  CANCELLED: ['plain', 'Rejected'],
  AMENDED: ['plain', 'Changed'],
  EXPIRED: ['plain', 'Expired'],
  INTERRUPTED: ['caution', 'Interrupted'],
};

/** Whoever asked for a call takes it back, and only others reject it. */
export function outcomeTag({ state, decidedBy, approvers }: Ending, requester: string | undefined): Tag {
  const isTakenBack = state === 'CANCELLED' && decidedBy === requester;
  return isTakenBack ? ['plain', approvers ? 'Withdrawn' : 'Discarded'] : OUTCOMES[state];
}

export function outcomeNotice(ending: Ending, requester: string | undefined, ...more: Child[]): HTMLElement {
  return notice(...outcomeTag(ending, requester), inWords(ending), more);
}

function inWords({ state, decidedBy, reason, explanation, steps }: Ending): Child {
  const by = (verb: string): Child =>
    decidedBy !== undefined &&
    decidedBy !== session.me.principal && [`${verb} by `, personOf(decidedBy), '. '];
  const ran = steps?.filter(({ status }) => status === 'COMPLETED').length;
  const progress = steps && `${ran} of ${steps.length} steps ran. `;
  switch (state) {
    case 'RUNNING':
      return [by('Approved'), 'It has not finished yet.'];
    case 'COMPLETED':
      return by('Approved');
    case 'FAILED':
      return [
        progress,
        explanation === undefined ? 'It may have taken effect in part.' : verbatim(explanation),
      ];
    case 'CANCELLED':
      return [by('Turned down'), 'Nothing ran.', reason !== undefined && [' “', verbatim(reason), '”']];
    case 'AMENDED':
      return [by('Changed'), 'A new request has taken its place.'];
    case 'EXPIRED':
      return 'Its time ran out, so it did not run.';
    case 'INTERRUPTED':
      return [
        progress,
        'It is not known whether it ran, or how far. It will not run again: check its effect.',
      ];
  }
}

/** What an error says about the call. Only an action's own 4xx has words that were meant for the person. */
export function endingIn({
  code,
  message,
  facts: { httpStatus = 500, outcome, steps },
}: Failure): Ending | undefined {
  if (code === 'ACTION_FAILED')
    return { state: 'FAILED', steps, explanation: httpStatus < 500 ? message : undefined };
  return outcome && { state: outcome, steps };
}

/** Whose approval a call has, and whose it still needs. */
export function approvalsInWords({
  approvers = [],
  approvals = [],
}: Pick<CallStatus, 'approvers' | 'approvals'>): Child {
  const needed = approvers.map(({ by, count }) => {
    const left = count - approvals.filter(({ groups }) => groups.includes(by)).length;
    return left > 0 && [counted(left, left < count ? 'more approval' : 'approval'), ' from ', verbatim(by)];
  });
  const people = approvals.map(({ principal }) => personOf(principal));
  return [
    people.length > 0 && ['Approved by ', joined(people, ', '), '. '],
    'It needs ',
    joined(needed, ' and '),
    '.',
  ];
}
