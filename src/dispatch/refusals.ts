/** The wording of refusals. Where the Java version has the same refusal, its words are kept: programs match on them. */
import type { Unresolved } from '../actions/lookup';
import type { Problem } from '../actions/signature';
import { problemWith } from '../actions/values';
import type { Refusal } from './results';

export const NOTHING_ALLOWLISTED: Refusal = { code: 'NO_MATCH', reason: 'No actions are allowlisted.' };
export const NOTHING_IN_MODE: Refusal = {
  code: 'NO_MATCH',
  reason: 'None of the allowlisted actions is available in this mode.',
};
export const NOTHING_FOR_CALLER: Refusal = {
  code: 'NO_MATCH',
  reason: 'None of the allowlisted actions is available to this caller.',
};
export const NO_MATCH: Refusal = { code: 'NO_MATCH', reason: 'No allowlisted action matches the request.' };
export const NOT_ALLOWLISTED: Refusal = {
  code: 'NO_MATCH',
  reason: 'The selected action is not allowlisted.',
};
export const NOT_A_REQUEST: Refusal = {
  code: 'NOT_A_REQUEST',
  reason: 'This does not ask for the action to be done now. Say it as a plain request.',
};
export const TAKEN_BACK: Refusal = { code: 'NOT_A_REQUEST', reason: 'This takes its own request back.' };
export const MULTIPLE_REQUESTS: Refusal = {
  code: 'MULTIPLE_REQUESTS',
  reason: 'This asks for more than one thing. Send one request at a time.',
};
export const FORBIDDEN: Refusal = { code: 'FORBIDDEN', reason: 'This caller may not make this call.' };
export const RULE_FAILED: Refusal = {
  code: 'FORBIDDEN',
  reason: "The action's approval rule failed, so it is not known who has to agree.",
};
export const NEEDS_APPROVERS: Refusal = {
  code: 'CONFIRMATION_UNAVAILABLE',
  reason: "It now needs other people's approval.",
};
export const CHANGED_MEANING: Refusal = {
  code: 'INVALID_ARGUMENT',
  reason:
    'A choice, a record, a day or a transformed value now stands for something other than it did when it was shown.',
};
export const NO_CONFIRMATION_SERVICE: Refusal = {
  code: 'CONFIRMATION_UNAVAILABLE',
  reason: 'The action needs confirmation, and confirmation is not configured.',
};
export const NO_PRINCIPAL: Refusal = {
  code: 'CONFIRMATION_UNAVAILABLE',
  reason: 'The action needs confirmation, and the caller has no principal who could give it.',
};

export function inputTooLong(limit: number): Refusal {
  return { code: 'INPUT_TOO_LONG', reason: `The input exceeds the maximum length of ${limit}.` };
}

export function ambiguous(confidence: number, minimum: number, doubts: readonly string[] = []): Refusal {
  const reason = `Intent is ambiguous: confidence ${confidence.toFixed(4)} is below the minimum threshold ${minimum.toFixed(4)}.`;
  return { code: 'AMBIGUOUS_INTENT', reason: [reason, ...new Set(doubts)].join(' ') };
}

/** Undefined where nothing is wrong. */
export function badArguments(missing: readonly string[], problems: readonly Problem[]): Refusal | undefined {
  const sentences = problems.map(({ message }) => message);
  if (missing.length > 0) sentences.push(`Could not find a value for: ${missing.join(', ')}.`);
  if (sentences.length === 0) return undefined;
  return {
    code: problems.length > 0 ? 'INVALID_ARGUMENT' : 'MISSING_ARGUMENT',
    reason: sentences.join(' '),
    ...(missing.length > 0 && { missing }),
    ...(problems.length > 0 && { problems }),
  };
}

export function unresolved({ key, index, choices }: Unresolved): Refusal {
  const item = index === undefined ? '' : `has an item (number ${index + 1}) that `;
  const fault =
    choices.length === 0
      ? 'names no known record'
      : 'names several records. Be more exact, or add the value of one of the choices, as in "WORDS (VALUE)"';
  const problem = { ...problemWith(key, item + fault), ...(index !== undefined && { index }) };
  const refusal = { reason: problem.message, problems: [problem] };
  return choices.length === 0
    ? { code: 'UNKNOWN_VALUE', ...refusal }
    : { code: 'AMBIGUOUS_VALUE', ...refusal, choices };
}
