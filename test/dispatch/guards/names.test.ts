import { action, doubts, refuses, runs } from './fooled';

const oneOf = (name: string, key: string, values: string[], spec = {}) =>
  action(name, { key, type: 'enum', values, ...spec });

describe('a near miss', () => {
  const restart = oneOf('restart', 'service', ['billing-api', 'search-api', 'mail', 'eu-west-1', 'db2']);
  const skus = Array.from({ length: 300 }, (_, index) => `BAG-${3703 + index}`);
  const stock = oneOf('show-stock', 'sku', skus);
  const reship = oneOf('reship', 'skus', skus, { type: 'enum-list' });
  const search = oneOf('list-orders', 'sku', skus, { optional: true });
  const ticket = oneOf('open-ticket', 'priority', ['HIGH', 'LOW']);
  const size = oneOf('order-shirt', 'size', ['LARGE', 'SMALL']);
  const access = oneOf('grant', 'role', ['ADMIN', 'READ_ONLY']);
  const assign = oneOf('assign', 'to', ['Sam Smith', 'Li Wei']);
  const people = oneOf('page', 'who', ['Maria', ...skus]);
  runs(
    ['restart billing-api', restart, { service: 'billing-api' }],
    ['restart the Billing API', restart, { service: 'billing-api' }],
    ['restart billing now', restart, { service: 'billing-api' }],
    ['restart the billing service', restart, { service: 'billing-api' }],
    ['restart mail, the on-call asked', restart, { service: 'mail' }],
    ['restart mail, as mail-relay needs it', restart, { service: 'mail' }],
    ['restart eu west 1', restart, { service: 'eu-west-1' }],
    ['stock of bag4002', stock, { sku: 'BAG-4002' }],
    ['reship BAG-4001 and BAG-4002', reship, { skus: ['BAG-4001', 'BAG-4002'] }],
    ['reship BAG-4001, not BAG-4002', reship, { skus: ['BAG-4001'] }],
    ['list orders', search, {}],
    ['open a high-priority ticket', ticket, { priority: 'HIGH' }],
    ['grant admin-level access', access, { role: 'ADMIN' }],
    ['grant read-only access', access, { role: 'READ_ONLY' }],
    ['assign it to Sam please', assign, { to: 'Sam Smith' }],
    [
      'translate en-fr',
      action('translate', ...['from', 'to'].map((key) => ({ key, type: 'enum', values: ['en', 'fr'] }))),
      { from: 'en', to: 'fr' },
    ],
  );
  refuses(
    ['restart billing-worker', restart, { service: 'billing-api' }, 'billing-worker'],
    ['restart billing_worker', restart, { service: 'billing-api' }, 'billing_worker'],
    ['restart billing-api-v2', restart, { service: 'billing-api' }, 'billing-api-v2'],
    ['restart legacy-billing-api', restart, { service: 'billing-api' }, 'legacy-billing-api'],
    ['restart search-api', restart, { service: 'billing-api' }, 'search-api'],
    ['restart mail-relay', restart, { service: 'mail' }, 'mail-relay'],
    ['restart eu west 2', restart, { service: 'eu-west-1' }, 'eu west 2'],
    ['restart db3', restart, { service: 'db2' }, 'db3'],
    ['stock of BAG-4003', stock, { sku: 'BAG-4002' }, 'BAG-4003'],
    ['stock of bag 40021', stock, { sku: 'BAG-4002' }, 'bag 40021'],
    ['stock of MUG-4002', stock, { sku: 'BAG-4002' }, 'MUG-4002'],
    ['stock of BAG-4002-XL', stock, { sku: 'BAG-4002' }, 'BAG-4002-XL'],
    ['reship BAG-4001 and BAG-4003', reship, { skus: ['BAG-4001'] }, 'BAG-4003'],
    ['order an extra-large shirt', size, { size: 'LARGE' }, 'extra-large'],
  );
  doubts(
    ['restart billing worker', restart, { service: 'billing-api' }, 'billing worker'],
    ['grant write-only access', access, { role: 'READ_ONLY' }, 'write-only'],
    ['assign it to Sam Jones', assign, { to: 'Sam Smith' }, 'Sam Jones'],
    ['page Marta', people, { who: 'Maria' }, 'Marta'],
    ['list orders with BAG-4003', search, {}, 'BAG-4003'],
  );
});

describe('an optional filter that was read as absent', () => {
  const status = { key: 'status', type: 'enum', values: ['pending', 'shipped'], optional: true };
  const by = (spec: object) => action('list-orders', status, { key: 'customer', optional: true, ...spec });
  const pending = { status: 'pending' };
  for (const orders of [by({ lookup: () => [] }), by({}), by({ type: 'enum', values: ['Li Wei'] })]) {
    runs(
      ['show pending orders', orders, pending],
      ['Hi, can I see pending orders for every customer', orders, pending],
      ['show me pending customer orders', orders, pending],
    );
    doubts(
      ['show pending orders for zed@example.com', orders, pending, 'zed@example.com'],
      ['show pending orders for zed', orders, pending, 'zed'],
      ['pending orders, customer zed', orders, pending, 'zed'],
      ['what has zed got pending', orders, pending, 'zed'],
      ['show pending Zed orders', orders, pending, 'Zed'],
    );
  }
});

describe('a long text', () => {
  const ship = action('ship', { key: 'address' });
  const parts = action('ship', { key: 'street' }, { key: 'city' }, { key: 'zip', optional: true });
  const note = action('add-note', { key: 'note', multiline: true }, { key: 'author', optional: true });
  const address = '12 Mill Lane, Leeds, LS1 4AB';
  runs(
    [`ship to ${address} please`, ship, { address }],
    ['ship to 12 Mill Lane, thanks', ship, { address: '12 Mill Lane' }],
    [`ship to ${address}`, parts, { street: '12 Mill Lane', city: 'Leeds', zip: 'LS1 4AB' }],
    ['note: rang twice\nno answer', note, { note: 'rang twice\nno answer' }],
    ['note: rang twice\nauthor: Ann', note, { note: 'rang twice', author: 'Ann' }],
    ['note: rang twice\nThanks!', note, { note: 'rang twice' }],
  );
  doubts(
    [`ship to ${address}`, ship, { address: '12 Mill Lane' }, 'Leeds'],
    [`ship to Flat 2, ${address}`, ship, { address }, 'Flat'],
    [`ship to ${address}`, parts, { street: '12 Mill Lane', city: 'Leeds' }, 'LS1'],
    ['note: rang twice.\nNo answer.', note, { note: 'rang twice' }, 'No answer.'],
  );
});

describe('words that are only like a flag', () => {
  const create = action('create-customer', { key: 'vatExempt', type: 'boolean' });
  doubts(['create one, VAT registered', create, { vatExempt: true }, 'VAT registered']);
  runs(
    ['create one, VAT exempt', create, { vatExempt: true }],
    ['create one, exempt from VAT please', create, { vatExempt: true }],
  );
});
