/** Refusals in the words of the person who is asking. The server's are written for developers. */
import { notice, type Tone } from '../parts/notice.js';
import type { Rejected, RejectionCode } from '../server/shapes.js';
import { verbatim } from '../text.js';

interface Wording {
  readonly tone: Tone;
  readonly title: string;
  /** Without it, the server's reason is shown. */
  readonly advice?: string;
  /** The person can put it right in the action's form. */
  readonly opensForm?: true;
}

const WORDINGS: Record<RejectionCode, Wording> = {
  MISSING_ARGUMENT: {
    tone: 'caution',
    title: 'Something is missing',
    advice: 'Fill it in to go on.',
    opensForm: true,
  },
  INVALID_ARGUMENT: {
    tone: 'caution',
    title: 'A value does not fit',
    advice: 'Correct it to go on.',
    opensForm: true,
  },
  UNKNOWN_VALUE: {
    tone: 'caution',
    title: 'No such record',
    advice: 'Correct it to go on.',
    opensForm: true,
  },
  AMBIGUOUS_VALUE: { tone: 'caution', title: 'Which one is meant?', opensForm: true },
  AMBIGUOUS_INTENT: {
    tone: 'caution',
    title: 'Is this what you meant?',
    advice: 'The reading is too doubtful to trust. Check the action and its values, or pick another action.',
    opensForm: true,
  },
  NO_MATCH: {
    tone: 'plain',
    title: 'No action fits that',
    advice: 'Nothing ran. Say it another way, or pick an action yourself.',
  },
  NOT_A_REQUEST: {
    tone: 'plain',
    title: 'That does not read as a request',
    advice: 'Nothing ran. Say plainly what should be done now.',
  },
  MULTIPLE_REQUESTS: {
    tone: 'plain',
    title: 'That asks for more than one thing',
    advice: 'Nothing ran. Ask for one at a time.',
  },
  FORBIDDEN: {
    tone: 'bad',
    title: 'You may not do that',
    advice: 'Your account is not allowed to make this call.',
  },
  INPUT_TOO_LONG: { tone: 'bad', title: 'That is too long' },
  CONFIRMATION_UNAVAILABLE: {
    tone: 'bad',
    title: 'This cannot run here',
    advice: 'It needs an approval, and approvals are not set up on this server. Tell whoever runs it.',
  },
};

export function refusalNotice({ code, reason, unhonoured = [] }: Rejected): HTMLElement {
  const { tone, title, advice } = WORDINGS[code];
  const words = unhonoured.map(({ text }) => ['Not taken into account: “', verbatim(text), '”. ']);
  return notice(tone, title, [words, advice ?? verbatim(reason)]);
}

export function opensForm({ code }: Rejected): boolean {
  return WORDINGS[code].opensForm ?? false;
}
