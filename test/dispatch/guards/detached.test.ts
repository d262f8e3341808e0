import { action, doubts, runs } from './fooled';

const refund = action('refund', { key: 'amount', type: 'money', currency: 'GBP' });
const mute = action('mute-phone', { key: 'length', type: 'integer', unit: 'minutes' });
const inspect = action('book-inspection', { key: 'day', type: 'date' });
const list = action('list-bookings', { key: 'period', type: 'date-range', prefer: 'past' });
const pounds = (amount: number) => ({ amount: { amount, currency: 'GBP' } });

doubts(
  ['refund 20 to the guest in euros', refund, { amount: '20' }, 'euros'],
  ['refund 20 (euros)', refund, { amount: '20' }, 'euros'],
  ['refund $20 (Australian)', refund, { amount: '20' }, '$20 (Australian'],
  ['in hours: mute it for 2', mute, { length: '2' }, 'hours'],
  ['in April, book it on the 18th', inspect, { day: 'the 18th' }, 'April'],
  ['next week, if she agrees, book it on Friday', inspect, { day: 'Friday' }, 'next week'],
  ['show 2025 bookings for February', list, { period: 'February' }, '2025'],
);

runs(
  ['refund 20 to the guest in pounds', refund, { amount: '20' }, pounds(20)],
  ['refund 20, she waited for hours', refund, { amount: '20' }, pounds(20)],
  ['refund £20, she has no euros', refund, { amount: '20' }, pounds(20)],
  ['mute it for 20, it has rung for 2 hours', mute, { length: '20' }, { length: 20 }],
  ['book it on 18 April, as it failed in January', inspect, { day: '18 April' }, { day: '2027-04-18' }],
);
