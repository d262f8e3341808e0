import { action, doubts, refuses, runs } from './fooled';

const ROLES = ['ADMIN', 'EDITOR', 'VIEWER'];
const role = { key: 'role', type: 'enum', values: ROLES };
const close = action('close-ticket', { key: 'id', type: 'integer', description: 'The ticket number.' });
const create = action('create-user', { key: 'name' }, role);
const grant = action('grant-roles', { key: 'name' }, { key: 'roles', type: 'enum-set', values: ROLES });
const open = action(
  'open-ticket',
  { key: 'title' },
  { key: 'priority', type: 'enum', values: ['LOW', 'HIGH'] },
);
const remove = action('delete-user', { key: 'name' });

describe('an exclusion', () => {
  const book = action('book-room', { key: 'breakfast', type: 'boolean' });
  const purge = action('purge-users', { key: 'except', optional: true });
  refuses(
    ['close all tickets but 42', close, { id: '42' }, 'but 42'],
    ['close everything except tickets 41, 42 and 43', close, { id: '43' }, 'except tickets 41, 42 and 43'],
    ['close the tickets other than #42', close, { id: '42' }, 'other than #42'],
    ['close tickets where id != 42', close, { id: '42' }, '!= 42'],
    ['close 41, not ticket 42', close, { id: '42' }, 'not ticket 42'],
    ['create a non-admin account for Noor', create, { name: 'Noor', role: 'ADMIN' }, 'non-admin'],
    [
      'add Noor as anything that isn’t an editor',
      create,
      { name: 'Noor', role: 'EDITOR' },
      'isn’t an editor',
    ],
    ['give Noor every role except admin', grant, { name: 'Noor', roles: ['ADMIN'] }, 'except admin'],
    ['give Noor every role except admin', grant, { name: 'Noor', roles: ROLES }, 'except admin'],
    ['give Noor roles outside admin', grant, { name: 'Noor', roles: ['ADMIN'] }, 'outside admin'],
    ['close the rest and keep 42 open', close, { id: '42' }, 'and keep 42'],
    ['add Noor as editor or above', create, { name: 'Noor', role: 'EDITOR' }, 'editor or above'],
    ['delete the users, Bob excluded', remove, { name: 'Bob' }, 'Bob excluded'],
    ['book a room without breakfast', book, { breakfast: true }, 'without breakfast'],
  );
  doubts(
    ['purge all users except Bob', purge, {}, 'except Bob'],
    ['give Noor every role except admin', grant, { name: 'Noor', roles: ['EDITOR'] }, 'except admin'],
    ['delete everyone but Bob', remove, { name: 'everyone but Bob' }, 'everyone but Bob'],
  );
  runs(
    ['give Noor every role except admin', grant, { name: 'Noor', roles: ['EDITOR', 'VIEWER'] }],
    ['purge all users except Bob', purge, { except: 'Bob' }],
    ['sorry to nag, but close 42', close, { id: '42' }],
    ['everything works but close 42', close, { id: '42' }],
    ['close 42 but no rush', close, { id: '42' }],
    ['close ticket no 42', close, { id: '42' }],
    ['close 42, everyone except me has seen it', close, { id: '42' }],
    ['make Noor an editor, not an admin', create, { name: 'Noor', role: 'EDITOR' }],
    [
      'open "all but high floors are dark" as low',
      open,
      { title: 'all but high floors are dark', priority: 'LOW' },
    ],
    [
      'open a ticket: nothing works except email, high',
      open,
      { title: 'nothing works except email', priority: 'HIGH' },
    ],
    ['book a room without breakfast', book, { breakfast: false }],
    ['skip track 4', action('skip-track', { key: 'track', type: 'integer' }), { track: '4' }],
  );
});

describe('a constant inside another value', () => {
  refuses(
    [
      'create an account for admin@example.com',
      create,
      { name: 'admin@example.com', role: 'ADMIN' },
      'admin@example.com',
    ],
    ['add Noor, cc admin@example.com', create, { name: 'Noor', role: 'ADMIN' }, 'admin@example.com'],
    [
      'open a ticket: high voltage sign fell',
      open,
      { title: 'high voltage sign fell', priority: 'HIGH' },
      'high voltage sign fell',
    ],
  );
  runs(
    ['make admin@example.com an admin', create, { name: 'admin@example.com', role: 'ADMIN' }],
    ['make Noor a superuser', create, { name: 'Noor', role: 'ADMIN' }],
  );
});

describe('an old value', () => {
  const account = { type: 'enum', values: ['reserve', 'payroll'] };
  const transfer = action('transfer', { key: 'from', ...account }, { key: 'to', ...account });
  const limit = action('set-limit', { key: 'limit', type: 'integer' });
  const accept = action('accept-parcels', {
    key: 'depots',
    type: 'enum-set',
    values: ['north', 'east', 'west'],
  });
  const change = "change john's role from admin to viewer";
  refuses(
    [change, grant, { name: 'john', roles: ['ADMIN', 'VIEWER'] }, 'from admin to viewer'],
    [change, create, { name: 'john', role: 'ADMIN' }, 'from admin to viewer'],
    [
      'replace admin with viewer on john',
      grant,
      { name: 'john', roles: ['ADMIN', 'VIEWER'] },
      'replace admin',
    ],
    [
      'swap admin and editor for viewer on john',
      grant,
      { name: 'john', roles: ['ADMIN', 'EDITOR', 'VIEWER'] },
      'swap admin',
    ],
    ['swap admin for viewer on john', create, { name: 'john', role: 'ADMIN' }, 'swap admin'],
    ['john: admin -> viewer', create, { name: 'john', role: 'ADMIN' }, 'admin -> viewer'],
    ['change the limit from 50 to 80', limit, { limit: '50' }, 'from 50 to 80'],
    ['set it to 80 instead of 50', limit, { limit: '50' }, 'instead of 50'],
    [
      'transfer 300 from reserve to payroll',
      transfer,
      { from: 'payroll', to: 'reserve' },
      'from reserve to payroll',
    ],
  );
  runs(
    [change, create, { name: 'john', role: 'VIEWER' }],
    ['change the limit from 50 to 80', limit, { limit: '80' }],
    ['accept parcels from north, east and west', accept, { depots: ['north', 'east', 'west'] }],
    ['transfer 300 from reserve to payroll', transfer, { from: 'reserve', to: 'payroll' }],
    [
      'remove john from admin to be safe',
      { ...create, name: 'revoke-role' },
      { name: 'john', role: 'ADMIN' },
    ],
  );
});

describe('a correction or a retraction', () => {
  const rename = action('rename-ticket', { key: 'id', type: 'integer' }, { key: 'title' });
  refuses(
    ['close ticket 45, sorry, 54', close, { id: '45' }, '45, sorry, 54'],
    ['delete Bob, I mean Rob', remove, { name: 'Bob' }, 'Bob, I mean Rob'],
    ['add Noor as admin, no wait, editor', create, { name: 'Noor', role: 'ADMIN' }, 'admin, no wait, editor'],
    ['close ticket 42, scratch that', close, { id: '42' }, 'scratch that'],
    ['delete Bob. Actually, never mind.', remove, { name: 'Bob' }, 'never mind'],
    ["delete Bob... actually don't", remove, { name: 'Bob' }, "actually don't"],
  );
  runs(
    ['close ticket 45, sorry, 54', close, { id: '54' }],
    ['close 41, scratch that, close 42', close, { id: '42' }],
    ['close ticket 45, sorry for the delay', close, { id: '45' }],
    ['delete Bob, never mind the backup', remove, { name: 'Bob' }],
    ['ticket 42 is a duplicate, cancel it', close, { id: '42' }],
    ['rename 42 to "oops, never mind"', rename, { id: '42', title: 'oops, never mind' }],
  );
});
