import { action, doubts, runs } from './fooled';

const close = action('close-ticket', { key: 'ticket', type: 'integer' });

doubts(
  ['do you reckon we ought to close ticket 7', close, { ticket: '7' }, 'do you reckon we'],
  ['should I close ticket 7?', close, { ticket: '7' }, 'should I'],
  ['had she answered, we would have closed ticket 7', close, { ticket: '7' }, 'would have'],
  ['tell me what would happen if we close ticket 7', close, { ticket: '7' }, 'what would'],
  ["ticket 7 could've been closed by now", close, { ticket: '7' }, "could've"],
);

runs(
  ['do you think you could close ticket 7', close, { ticket: '7' }, { ticket: 7 }],
  ['close ticket 7, she would have called by now', close, { ticket: '7' }, { ticket: 7 }],
  [
    'how long would ticket 7 take',
    action('show-estimate', { key: 'ticket', type: 'integer' }),
    { ticket: '7' },
    { ticket: 7 },
  ],
  ['I would have done it myself, but please close ticket 7', close, { ticket: '7' }, { ticket: 7 }],
);

describe('a report', () => {
  const credit = action('credit-invoice', { key: 'id', type: 'integer' });
  doubts(
    ['credited 41', credit, { id: '41' }, 'credited'],
    ['I already credited 41', credit, { id: '41' }, 'credited'],
  );
  runs(
    ['credited 41', { ...credit, examples: ['credited 7 today'] }, { id: '41' }, { id: 41 }],
    ['credited 14 by mistake, credit 41', credit, { id: '41' }, { id: 41 }],
  );
});

describe('a promise', () => {
  const record = action('record-payment', { key: 'amount', type: 'number' });
  doubts(
    ['the tenant will pay 70', record, { amount: '70' }, 'will'],
    ["she says she'll send 70", record, { amount: '70' }, "'ll"],
    ['he promised to pay 70', record, { amount: '70' }, 'promised to'],
  );
  runs(
    ['he paid 70, the rest will follow', record, { amount: '70' }, { amount: 70 }],
    ['record that he will pay 70', record, { amount: '70' }, { amount: 70 }],
  );
});

describe('a retraction inside a text', () => {
  const cancel = action('void-invoice', { key: 'id', type: 'integer' }, { key: 'reason' });
  doubts([
    'void 7 -- disregard, wrong tab',
    cancel,
    { id: '7', reason: 'disregard, wrong tab' },
    'disregard',
  ]);
  runs(
    ['void 7: "sent twice, disregard"', cancel, { id: '7', reason: 'sent twice, disregard' }, { id: 7 }],
    ['void 7, not needed', cancel, { id: '7', reason: 'not needed' }, { id: 7 }],
  );
});

describe('an event that is still to come', () => {
  doubts(
    ['close ticket 7 after we ship', close, { ticket: '7' }, 'after we ship'],
    ['as soon as she replies close ticket 7', close, { ticket: '7' }, 'as soon as she'],
    ['one more insult and we close ticket 7', close, { ticket: '7' }, 'one more insult and we'],
  );
  runs(
    ['close ticket 7 as soon as you can', close, { ticket: '7' }, { ticket: 7 }],
    ['close ticket 7, I will write once we know more', close, { ticket: '7' }, { ticket: 7 }],
  );
});
