import { action, refuses, runs } from './fooled';

const close = action('close-fault', { key: 'fault', description: 'The fault number.', type: 'integer' });
const cancel = action('cancel-invoice', { key: 'id' });
const orders = action('list-orders', { key: 'customerId', type: 'integer' });
const seats = action('add-seats', { key: 'seats', description: 'The number of seats.', type: 'integer' });

const release = action('release-shipment', {
  key: 'shipment',
  description: 'The shipment id, such as SH-1001.',
});

refuses(
  ['close 3 of the faults', close, { fault: '3' }, '3 of the faults'],
  ['release the Acme shipment', release, { shipment: 'Acme' }, 'Acme'],
  ['close 3 faults', close, { fault: '3' }, '3 faults'],
  ['close the last two open faults', close, { fault: 'two' }, 'two open faults'],
  ['close one fault', close, { fault: 'one' }, 'one fault'],
  ['cancel 4 invoices', cancel, { id: '4' }, '4 invoices'],
);

runs(
  ['release sh1002', release, { shipment: 'sh1002' }],
  ['release "Acme"', release, { shipment: 'Acme' }],
  ['cancel draft', cancel, { id: 'draft' }],
  ['close fault 3', close, { fault: '3' }, { fault: 3 }],
  ['close #3 with the other faults', close, { fault: '3' }, { fault: 3 }],
  ['close the 312 fault', close, { fault: '312' }, { fault: 312 }],
  ['show customer 12 orders', orders, { customerId: '12' }, { customerId: 12 }],
  ['add 3 seats', seats, { seats: '3' }, { seats: 3 }],
);
