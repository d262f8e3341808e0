/** Refusals and failures in staff's words. The server's are written for developers, and name ids and commands. */
import type { Failure } from '../server/connection.js';
import type { KnownOutcome, RejectionCode } from '../server/shapes.js';

export const REFUSALS: Record<RejectionCode, readonly [title: string, advice: string]> = {
  NO_MATCH: ['No action fits that', 'Say it another way, or pick one under Actions.'],
  NOT_A_REQUEST: ['That does not ask for anything', 'Say plainly what should be done now.'],
  MULTIPLE_REQUESTS: ['That asks for too much at once', 'Ask for one thing at a time.'],
  AMBIGUOUS_INTENT: ['That is not clear enough', 'Say it another way.'],
  MISSING_ARGUMENT: ['Something is missing', 'Ask again with all of the values.'],
  INVALID_ARGUMENT: ['A value does not fit', 'Correct it, and ask again.'],
  UNKNOWN_VALUE: ['No such record', 'Check the name, and ask again.'],
  AMBIGUOUS_VALUE: ['Several records fit', 'Be more exact.'],
  FORBIDDEN: ['You may not do that', 'Your account is not allowed to.'],
  INPUT_TOO_LONG: ['That is too long', 'Say it in fewer words, or fill in a form under Actions.'],
  CONFIRMATION_UNAVAILABLE: [
    'This cannot run here',
    'It needs an approval, and this server has none set up.',
  ],
};

const TOO_LATE: Record<KnownOutcome, string> = {
  RUNNING: 'That request is already running.',
  COMPLETED: 'That request has already run.',
  FAILED: 'That request has already been tried, and it failed.',
  CANCELLED: 'That request has already been called off.',
  AMENDED: 'That request has since been changed.',
  EXPIRED: 'That request has expired.',
  INTERRUPTED: 'That request was interrupted, and may have taken effect.',
};

const FAILURES: readonly (readonly [codes: RegExp, words: string])[] = [
  [/NO_ANSWER/, 'The server did not answer. Check your connection.'],
  [/UNAUTHENTICATED/, 'Your sign-in had run out. Try again.'],
  [/FORBIDDEN|WRONG_PRINCIPAL/, 'Your account is not allowed to do that.'],
  [
    /NO_LONGER_ALLOWED/,
    'Something has changed since this was asked for, so it can no longer run. Ask again.',
  ],
  [/CONVERSATION_CONFLICT/, 'That question is no longer open. Ask again.'],
  [/LIMIT_EXCEEDED/, 'Too many of your requests are waiting. Decide some under Approvals.'],
  [
    /^UPSTREAM_|ENCODER_|MISSING_API_KEY/,
    'Sentences cannot be read just now. The forms under Actions still work.',
  ],
  [
    /RATE_LIMITED|OVERLOADED|STORE_UNAVAILABLE|SHUTTING_DOWN/,
    'The server cannot take it just now. Try again shortly.',
  ],
  [/CHOICES_FAILED/, 'The records could not be looked up. Try again shortly.'],
  [/BODY_TOO_LARGE/, 'That is too much to send at once.'],
];

export function failureInWords({ code, facts: { outcome, httpStatus = 500 } }: Failure): string {
  if (outcome) return TOO_LATE[outcome];
  const [, words] = FAILURES.find(([codes]) => codes.test(code)) ?? [];
  return (
    words ?? (httpStatus < 500 ? 'The server did not accept that.' : 'Something went wrong on the server.')
  );
}
