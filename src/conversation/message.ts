import { isRecord } from '../actions/schemas/json-schema';
import type { Message } from '../dispatch/replies';
import { DispatcherError } from '../errors';

export function checkMessage(input: unknown): Message {
  const message = (typeof input === 'string' ? { text: input } : isRecord(input) ? input : {}) as Message;
  const { text, choice, fields, action, step, replyTo } = message;
  const problem = [
    [text, choice, fields].filter((one) => one !== undefined).length !== 1 &&
      'must be text, or have one of text, choice and fields',
    text !== undefined &&
      (typeof text !== 'string' || text.trim() === '') &&
      'is blank. Say what should be done',
    [choice, step].some((one) => one !== undefined && !Number.isInteger(one)) &&
      'needs a whole number as its choice or step',
    fields !== undefined && !isRecord(fields) && 'needs an object as its fields',
    [action, replyTo].some((one) => typeof (one ?? '') !== 'string') && 'needs text as its action or replyTo',
  ].find(Boolean);
  if (problem) throw new DispatcherError('INVALID_INPUT', `The input ${problem}.`);
  return message;
}
