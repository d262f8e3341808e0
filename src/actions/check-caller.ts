import { isDate } from 'node:util/types';

import { type Caller, currentCall, MODES } from './caller';
import { isTextList } from './types/definition';
import { DispatcherError } from '../errors';
import { didYouMean } from '../text/suggest';

const FIELDS = [
  'principal',
  'groups',
  'tenant',
  'context',
  'mode',
  'agent',
  'hold',
  'actions',
  'now',
  'idempotencyKey',
  'queueKey',
  'signal',
];
const FIELDS_OF_CALL = ['action', 'pendingId', 'requestedBy'];
const MAX_KEY_LENGTH = 255;

/** A checked copy, so that what was authorized is what runs even if the host changes its object meanwhile. */
export function checkCaller(given: Caller | undefined): Caller {
  const caller: { -readonly [Field in keyof Caller]: Caller[Field] } = {};
  expect(typeof (given ?? {}) === 'object', 'must be an object, such as { principal }');
  for (const [field, value] of Object.entries({ ...given })) {
    // An action may pass on its `currentCall()`. Any other field may be a misspelt `agent` or `hold`.
    const isOfCall = FIELDS_OF_CALL.includes(field) && typeof value === 'string';
    if (FIELDS.includes(field)) Object.assign(caller, { [field]: value });
    else if (!isOfCall) {
      const advice = didYouMean(field, FIELDS) || ' Put your own in `context`.';
      throw new DispatcherError('INVALID_USAGE', `A caller has no field ${field}.${advice}`);
    }
  }
  const { principal, groups, tenant, mode, actions, now, idempotencyKey: key } = caller;
  expect(typeof (principal ?? '') === 'string', 'needs text as its `principal`');
  expect(typeof (caller.queueKey ?? '') === 'string', 'needs text as its `queueKey`');
  expect(groups === undefined || isTextList(groups), 'needs an array of names as its `groups`');
  // Taking a blank one for none would put unrelated callers together.
  expect(
    tenant === undefined || (typeof tenant === 'string' && tenant.trim() !== ''),
    'needs a name as its `tenant`',
  );
  expect(mode === undefined || MODES.includes(mode), `needs one of ${MODES.join(', ')} as its \`mode\``);
  expect(actions === undefined || isTextList(actions), 'needs an array of names as its `actions`');
  expect(
    now === undefined || (isDate(now) && !Number.isNaN(now.getTime())),
    'needs a valid Date as its `now`',
  );
  expect(
    key === undefined || (typeof key === 'string' && key !== '' && key.length <= MAX_KEY_LENGTH),
    `needs 1 to ${MAX_KEY_LENGTH} characters as its \`idempotencyKey\``,
  );
  // The key in a `currentCall()` that is passed on belongs to the outer request.
  if (key !== undefined && given && 'action' in given && key === currentCall()?.idempotencyKey)
    delete caller.idempotencyKey;
  // Everyone without a name would otherwise be the same person.
  if (!principal?.trim()) delete caller.principal;
  if (groups) caller.groups = [...groups];
  return caller;
}

function expect(condition: boolean, problem: string): void {
  if (!condition) throw new DispatcherError('INVALID_USAGE', `The caller ${problem}.`);
}
