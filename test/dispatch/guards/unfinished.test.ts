import { action, doubts, runs } from './fooled';

const close = action('close-ticket', { key: 'id', type: 'integer' });
const note = action('add-note', { key: 'text' });
const limit = action('set-limit', { key: 'n', type: 'integer' });
const owner = action('show-owner', { key: 'id', type: 'integer' });

doubts(
  ['close 41 and', close, { id: '41' }, 'and'],
  ['close ticket 41 with ', close, { id: '41' }, 'with'],
  ['note ann@', note, { text: 'ann' }, 'ann@'],
  ['note INV-', note, { text: 'INV' }, 'INV-'],
  ['set the limit to 12,', limit, { n: '12' }, '12,'],
  ['note: the driver left the', note, { text: 'the driver left the' }, 'the'],
  ['note that it must be sent to', note, { text: 'it must be sent to' }, 'to'],
);

runs(
  ['who is 41 assigned to', owner, { id: '41' }, { id: 41 }],
  ['close 41, the customer told us to', close, { id: '41' }, { id: 41 }],
  ['note "ask for the"', note, { text: 'ask for the' }],
  ['set the limit to 12.', limit, { n: '12' }, { n: 12 }],
);
