import { action, doubts, runs } from './fooled';

const refund = action('refund', { key: 'amount', type: 'money', currency: 'GBP' });
const mute = action('mute-phone', { key: 'length', type: 'integer', unit: 'minutes' });
const inspect = action('book-inspection', { key: 'day', type: 'date' });
const list = action('list-bookings', { key: 'period', type: 'date-range', prefer: 'past' });
const pounds = (amount: number) => ({ amount: { amount, currency: 'GBP' } });

const visit = action(
  'book-visit',
  { key: 'day', type: 'date' },
  { key: 'slot', type: 'enum', values: ['AM', 'PM'] },
);
const service = action('service-van', { key: 'van', type: 'integer' }, { key: 'day', type: 'date' });

doubts(
  ['refund 20 plus VAT', refund, { amount: '20' }, '20 plus VAT'],
  ['refund £1.50 a litre', refund, { amount: '1.50' }, '£1.50 a litre'],
  ['book it 9 tomorrow', inspect, { day: 'tomorrow' }, '9'],
  ['book it a week later', inspect, { day: 'a week later' }, 'a week later'],
  ['book it for Friday evening', inspect, { day: 'Friday' }, 'Friday evening'],
  ['refund 20 to the guest in euros', refund, { amount: '20' }, 'euros'],
  ['refund 20 (euros)', refund, { amount: '20' }, 'euros'],
  ['refund $20 (Australian)', refund, { amount: '20' }, '$20 (Australian'],
  ['in hours: mute it for 2', mute, { length: '2' }, 'hours'],
  ['in April, book it on the 18th', inspect, { day: 'the 18th' }, 'April'],
  ['next week, if she agrees, book it on Friday', inspect, { day: 'Friday' }, 'next week'],
  ['show 2025 bookings for February', list, { period: 'February' }, '2025'],
);

runs(
  ['refund £20 (Turkish parcel was late)', refund, { amount: '20' }, pounds(20)],
  ['book it for Friday evening', visit, { day: 'Friday', slot: 'PM' }, { day: '2027-03-12', slot: 'PM' }],
  ['book a check of C-19 tomorrow', inspect, { day: 'tomorrow' }, { day: '2027-03-11' }],
  ['service van 12 tomorrow', service, { van: '12', day: 'tomorrow' }, { van: 12, day: '2027-03-11' }],
  ['book it on 20 April, it is a 2019 model', inspect, { day: '20 April' }, { day: '2027-04-20' }],
  ['refund 20 to the guest in pounds', refund, { amount: '20' }, pounds(20)],
  ['refund 20, she waited for hours', refund, { amount: '20' }, pounds(20)],
  ['refund £20, she has no euros', refund, { amount: '20' }, pounds(20)],
  ['mute it for 20, it has rung for 2 hours', mute, { length: '20' }, { length: 20 }],
  ['book it on 18 April, as it failed in January', inspect, { day: '18 April' }, { day: '2027-04-18' }],
);
