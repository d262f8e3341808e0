import { isDate } from 'node:util/types';

import { type Caller, MODES } from '../actions/caller';
import { isTextList } from '../actions/constants';
import { DispatcherError } from '../errors';

/** A checked copy, so that what was authorized is what runs even if the host changes its object meanwhile. */
export function checkCaller(given: Caller | undefined): Caller {
  const caller: { -readonly [Field in keyof Caller]: Caller[Field] } = { ...given };
  const { principal, mode, actions, now } = caller;
  expect(typeof (given ?? {}) === 'object', 'must be an object, such as { principal }');
  expect(typeof (principal ?? '') === 'string', 'needs text as its `principal`');
  expect(mode === undefined || MODES.includes(mode), `needs one of ${MODES.join(', ')} as its \`mode\``);
  expect(actions === undefined || isTextList(actions), 'needs an array of names as its `actions`');
  expect(
    now === undefined || (isDate(now) && !Number.isNaN(now.getTime())),
    'needs a valid Date as its `now`',
  );
  // Everyone without a name would otherwise be the same person.
  if (!principal?.trim()) delete caller.principal;
  return caller;
}

function expect(condition: boolean, problem: string): void {
  if (!condition) throw new DispatcherError('INVALID_USAGE', `The caller ${problem}.`);
}
