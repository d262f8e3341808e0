import type { ActionRegistry } from 'tinystruct-typesafe';

import { Customers } from '../../examples/shop/customers';
import { db } from '../../examples/shop/database';
import { Orders } from '../../examples/shop/orders';
import { afterTest } from '../http/service';
import { openConsole } from './browser';

async function openForms(extend: (registry: ActionRegistry) => unknown, properties = {}) {
  const desk = await openConsole({ extend, properties: { 'typesafe.time-zone': 'UTC', ...properties } });
  const { page, goTo, press } = desk;
  return {
    ...desk,
    async openForm(title: string) {
      await goTo('Actions');
      await page.getByRole('searchbox').fill(title);
      await page.locator('summary', { hasText: title }).click();
      await press('Fill in a form');
    },
    /** Gives the values as they were shown. */
    async run() {
      const values = await desk.values();
      await press('Run');
      await page.locator('.thread > li:last-child [data-state=COMPLETED]').waitFor();
      return values;
    },
  };
}

function openShop() {
  process.env.SHOP_DATABASE = ':memory:';
  afterTest(() => {
    db().close();
    delete process.env.SHOP_DATABASE;
  });
  return openForms((registry) => registry.register(Customers).register(Orders));
}

export function forms() {
  test("take the shop's nested address, a record among namesakes, and an order's lines", async () => {
    const { openForm, field, press, see, run } = await openShop();
    await openForm('Place order');
    await field('Street').fill(' 1 High Street ');
    await field('City').fill('Ely');
    await field('Postcode').fill('cb7 4np ');
    await field('Customer').fill('tom baker');
    await field('Sku').fill('TEA-1101');
    await field('Quantity').fill('2');
    await press('Add another');
    await field('Sku').fill('POT-2201');
    await field('Quantity').fill('1,000');
    await press('Continue');
    await press('Tom Baker tbaker@works.example');
    await see(/expected number/);
    await field('Quantity').fill('1');
    await press('Continue');
    await press('Change');
    await field('Quantity').fill('3');
    await press('Continue');
    await see('A new request has taken its place.');

    expect(await run()).toEqual([
      '1 High Street',
      'Ely',
      'CB7 4NP',
      'Tom Baker (3: tbaker@works.example)',
      'TEA-1101',
      '2',
      'POT-2201',
      '3',
    ]);
    expect(
      db().all(
        'SELECT customerId, sku, quantity FROM orders JOIN lines ON orderId = id WHERE id = 7031 ORDER BY sku',
      ),
    ).toEqual([
      { customerId: 3, sku: 'POT-2201', quantity: 3 },
      { customerId: 3, sku: 'TEA-1101', quantity: 2 },
    ]);
  });

  test("take the shop's money, periods, pasted lists and notes of several lines", async () => {
    const { page, openForm, field, press, see, run } = await openShop();
    await openForm('Refund order');
    await field('Order').fill('7005');
    await field('Amount').fill('12.50');
    await field('Currency').fill('eur');
    await press('Continue');
    expect(await run()).toEqual(['7005', 'EUR 12.50']);
    expect(db().get('SELECT refundedCents FROM orders WHERE id = 7005')).toEqual({ refundedCents: 1250 });

    await openForm('List orders');
    await field('From').fill('2020-03-05');
    await field('To').fill('2020-03-01');
    await press('Continue');
    await see('This ends before it starts');
    await field('To').fill('');
    await press('Continue');
    expect(await run()).toEqual(['From Mar 5, 2020']);
    expect(await page.locator('tbody tr').count()).toBe(30);

    await openForm('Cancel orders');
    await field('Item').evaluate((input) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', '7002\r\n7003\r\n7004\r\n');
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    });
    await press('Remove');
    await press('Continue');
    expect(await run()).toEqual(['7002', '7003']);

    await openForm('Add note');
    await field('Customer').fill('Nobody');
    await field('Note').fill('Rang twice.\nCall back.');
    await press('Continue');
    await page.locator('input[aria-invalid]').waitFor();
    await field('Customer').fill('mei@tanaka.example');
    await press('Continue');
    await run();
    expect(db().all('SELECT * FROM notes')).toEqual([{ customerId: 4, text: 'Rang twice.\nCall back.' }]);
  });

  test("take numbers in the server's locale, dates, flags and sets, and a stray space as nothing", async () => {
    const received: unknown[] = [];
    const { openForm, field, press, see, run } = await openForms(
      (registry) =>
        registry.define(
          {
            name: 'ship',
            description: 'Ship a parcel.',
            arguments: [
              { key: 'weight', description: 'How heavy.', type: 'number', unit: 'kg' },
              { key: 'day', description: 'When.', type: 'date' },
              { key: 'insured', description: 'Whether it is insured.', type: 'boolean' },
              { key: 'labels', description: 'Its labels.', type: 'enum-set', values: ['FRAGILE', 'COLD'] },
              { key: 'remark', description: 'Anything else.', optional: true },
            ],
          },
          (args) => void received.push(args),
        ),
      { 'typesafe.locale': 'de-DE' },
    );
    await openForm('Ship');
    await field('Weight').fill(' ');
    await field('Day').fill('2031-03-04 ');
    await field('Insured').selectOption('No');
    await field('COLD').check();
    await field('Remark').fill('  ');
    await press('Continue');
    await see('This is needed.');
    await field('Weight').fill('1,234');
    await press('Continue');
    await press('Change');
    expect(await field('Weight').inputValue()).toBe('1,234');
    await press('Cancel');
    expect(await run()).toEqual(['1.234 kg', '2031-03-04', 'No', 'COLD']);
    expect(received).toEqual([
      { weight: 1.234, day: new Date('2031-03-04'), insured: false, labels: new Set(['COLD']) },
    ]);
  });

  test('let no typed yes run values that a form has covered', async () => {
    const { say, ask, press, field, see, ran } = await openConsole();
    await say('delete Bob');
    await press('Change');
    await field('Name').fill('Rob');
    await ask('yes');
    await see('This form is still open');
    expect(ran).toEqual([]);
  });
}
