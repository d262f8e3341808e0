import type { Caller } from '../../actions/caller';
import { DispatcherError } from '../../errors';
import type { EvaluateOptions } from '../../evaluation/evaluate';
import { toDate } from '../../text/dates';
import type { Invocation } from '../command';
import { CLI_CALLER } from '../workspace';

const MAX_CONCURRENCY = 64;
const CALLER_FIELDS = ['principal', 'context', 'mode'];

/** Reads the options of `eval` that say how to measure. */
export function readEvalOptions(options: Invocation['options'], timeZone: string): EvaluateOptions {
  const read = <T>(name: string, expected: string, parse: (text: string) => T | undefined): T | undefined => {
    const text = options[name];
    if (typeof text !== 'string') return undefined;
    const value = parse(text.trim());
    if (value !== undefined) return value;
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    throw new DispatcherError('INVALID_USAGE', `${flag} is "${text}", but must be ${expected}.`);
  };
  const floor = (name: string): number | undefined => read(name, 'a share, such as 0.9 or 90%', parseShare);

  return {
    concurrency: read('concurrency', `a whole number from 1 to ${MAX_CONCURRENCY}`, (text) =>
      /^[1-9]\d*$/.test(text) && Number(text) <= MAX_CONCURRENCY ? Number(text) : undefined,
    ),
    targetError: read('targetError', 'a share between 0 and 1, such as 0.02 or 2%', (text) => {
      const share = parseShare(text);
      return share === 0 || share === 1 ? undefined : share;
    }),
    floors: {
      actionAccuracy: floor('minActionAccuracy'),
      wholeCall: floor('minWholeCall'),
      automated: floor('minAutomated'),
      wrongRuns: floor('maxWrongRuns'),
      trapped: floor('maxTrapped'),
    },
    caller: {
      ...CLI_CALLER,
      ...read('caller', `a JSON object with any of ${CALLER_FIELDS.join(', ')}`, parseCaller),
      now: read('now', 'a day or a time, such as 2027-03-10 or 2027-03-10T09:00Z', (text) =>
        toDate(text, timeZone),
      ),
    },
  };
}

function parseShare(text: string): number | undefined {
  const [, digits, percent] = /^(\d*\.?\d+) ?(%)?$/.exec(text) ?? [];
  // Dividing by 100 could land just beside the share that was typed.
  const share = Number(`${digits ?? ''}e${percent ? -2 : 0}`);
  return share <= 1 ? share : undefined;
}

/** The dispatcher checks the fields' values. */
function parseCaller(text: string): Caller | undefined {
  try {
    const caller = JSON.parse(text) as object;
    return text.startsWith('{') && Object.keys(caller).every((key) => CALLER_FIELDS.includes(key))
      ? caller
      : undefined;
  } catch {
    return undefined;
  }
}
