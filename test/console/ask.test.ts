import { describeInBrowser, gate, heldFor, openConsole } from './browser';

const NO_HOLDING = { properties: { 'typesafe.confirmation.service': 'none' } };

describeInBrowser('asking in the console', () => {
  test('shows the reading before anything runs, then runs that and not a second reading', async () => {
    const properties = { 'typesafe.routing.auto-confidence': '0.9' };
    const { page, ask, press, see, shown, values, model, ran } = await openConsole({ properties });
    const reading = { action: 'create-user', arguments: { name: 'Ada', role: 'ADMIN' }, probability: 0.97 };
    model.on('🙂 add admin Ada', { ...reading, probabilities: { name: 0.859 } });
    await ask('🙂 add admin Ada');

    expect(await values()).toEqual(['Ada', 'ADMIN']);
    const marks = await shown('mark').evaluateAll((all) =>
      all.map((mark) => [mark.dataset.label, mark.textContent]),
    );
    expect(marks).toEqual([
      ['Role', 'admin'],
      ['Name', 'Ada'],
    ]);
    expect(await shown('.judgements li').allTextContents()).toEqual(
      expect.arrayContaining(['The action 97%', 'Name 85%', 'Role 100%']),
    );
    const drawn = await shown('.judgements .track')
      .first()
      .evaluate((track) =>
        [...track.children].map((part) => {
          const { left, width } = track.getBoundingClientRect();
          return Math.round((100 * (part.getBoundingClientRect().right - left)) / width);
        }),
      );
    expect(drawn).toEqual([97, 80, 90]);
    expect(await shown('.runners-up .bar-label').allTextContents()).toEqual(['Delete user', 'Find user']);
    expect(ran).toEqual([]);

    model.on(/./, { action: 'delete-user', arguments: { name: 'Ada' } });
    const readings = model.requests.length;
    await press('Run');
    await see('It ran as shown.');
    expect(ran).toEqual(['create-user Ada ADMIN']);
    expect(model.requests).toHaveLength(readings);
    expect(await page.locator('.returned dd').textContent()).toBe('ann');
  });

  test('withdraws a preview that is edited, replaced, changed, discarded or left', async () => {
    const { page, ask, press, see, button, causing, dispatcher, ran } = await openConsole();
    const waysOut = [
      () => page.keyboard.type('by'),
      () => press('Change'),
      () => press('Discard'),
      () => press('Find user'),
    ];
    for (const leave of waysOut) {
      await ask('delete Bob');
      await button('Run').waitFor();
      expect(await heldFor(dispatcher)).toEqual(['delete-user Bob']);
      await causing('/reject/', leave);
      expect(await heldFor(dispatcher)).toEqual([]);
      expect(await button('Run').count()).toBe(0);
    }

    await ask('delete Bob');
    await button('Run').waitFor();
    await causing('/reject/', () => page.keyboard.press('Enter'));
    await see('Decide later');
    expect(await heldFor(dispatcher)).toEqual(['delete-user Bob']);

    const rejected = gate();
    const reject = dispatcher.reject.bind(dispatcher);
    dispatcher.reject = (...args) => reject(...args).finally(rejected.open);
    await page.reload();
    await rejected.opened;
    expect(await heldFor(dispatcher)).toEqual([]);
    expect(ran).toEqual([]);
  });

  test('drops an answer that comes after the sentence has changed', async () => {
    const { ask, values, causing, model, dispatcher } = await openConsole();
    const slow = gate();
    model.on('delete Bob', () =>
      slow.opened.then(() => ({ action: 'delete-user', arguments: { name: 'Bob' } })),
    );
    await ask('delete Bob');
    await ask('add admin Ada');
    expect(await values()).toEqual(['Ada', 'ADMIN']);
    await causing('/reject/', async () => slow.open());
    expect(await values()).toEqual(['Ada', 'ADMIN']);
    expect(await heldFor(dispatcher)).toEqual(['create-user Ada ADMIN']);
  });

  test('asks for a missing argument and shows the held call, by keyboard alone', async () => {
    const { page, ask, see, values, model, ran, dispatcher } = await openConsole();
    model.on('add an admin', { action: 'create-user', arguments: { role: 'ADMIN' } });
    await ask('add an admin');
    await see('This is needed.');
    expect(await page.getByRole('status').textContent()).toMatch(/^Create user. Something is missing/);
    await page.keyboard.type('Grace');
    await page.keyboard.press('Enter');
    expect(await values()).toEqual(['Grace', 'ADMIN']);
    expect(await heldFor(dispatcher)).toEqual(['create-user Grace ADMIN']);

    await page.keyboard.press('Enter');
    expect(ran).toEqual([]);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see('It ran as shown.');
    expect(ran).toEqual(['create-user Grace ADMIN']);
    expect(await page.locator(':focus').textContent()).toMatch(/^Done/);
  });

  test('lets the person pick another action for a doubtful sentence, keeping its values', async () => {
    const { ask, press, see, shown, values, ran } = await openConsole();
    await ask('maybe Bob');
    await see('Is this what you meant?');
    await see('too low');
    await press('Delete user');
    await press('Continue');
    expect(await values()).toEqual(['Bob']);
    expect(await shown('.judgements').count()).toBe(0);
    expect(ran).toEqual([]);
    await press('Run');
    await see('It ran as shown.');
    expect(ran).toEqual(['delete-user Bob']);
  });

  test('has a field for every type, and shows problems beside them', async () => {
    const received: unknown[] = [];
    const values = ['RED', 'GREEN', 'BLUE'];
    const { page, press, see, goTo, ...office } = await openConsole({
      properties: { 'typesafe.locale': 'de-DE', 'typesafe.time-zone': 'UTC' },
      extend: (registry) =>
        registry.define(
          {
            name: 'order-paint',
            description: 'Order paint.',
            arguments: [
              { key: 'litres', description: 'How much.', type: 'number', max: 10 },
              { key: 'due', description: 'When.', type: 'date' },
              { key: 'glossy', description: 'The finish.', type: 'boolean' },
              { key: 'tins', description: 'Which.', type: 'enum-set', values },
              { key: 'coats', description: 'In what order.', type: 'enum-list', values },
              { key: 'note', description: 'Anything else.', optional: true },
            ],
          },
          (args) => void received.push(args),
        ),
    });
    await goTo('Actions');
    await page.getByText('Order paint.').click();
    await press('Fill in a form');
    await page.getByLabel('Litres').fill('11');
    await page.getByLabel('Due').fill('2027-03-15');
    await page.getByLabel('Glossy').selectOption('No');
    await page.getByRole('group', { name: 'Tins' }).getByLabel('BLUE').check();
    await page.getByLabel('Coats').fill('green, red');
    await press('Continue');
    await see('This must be at most 10.');
    await page.getByLabel('Litres').fill('1,234');
    await press('Continue');

    const expected = ['1.234', '2027-03-15', 'No', 'BLUE', 'GREEN', 'RED'];
    expect(await office.values()).toEqual(expected);
    await see('Monday, March 15, 2027');
    await see('Not given: Note');
    await press('Change');
    await press('Continue');
    expect(await office.values()).toEqual(expected);
    await press('Run');
    await see('It ran as shown.');
    const due = new Date('2027-03-15');
    expect(received).toEqual([
      { litres: 1.234, due, glossy: false, tins: new Set(['BLUE']), coats: ['GREEN', 'RED'] },
    ]);
  });

  test('says in plain words why nothing can run', async () => {
    const { ask, see, button, model } = await openConsole({ authorize: ({ args }) => args?.name !== 'Ada' });
    const deletion = { action: 'delete-user', arguments: { name: 'Bob' } };
    model.on("don't delete Bob", { ...deletion, gates: { request: 0.1 } });
    model.on('delete Bob and Eve', { ...deletion, gates: { single: 0.1 } });
    for (const [sentence, words] of [
      ['make me a sandwich', 'No action fits that'],
      ["don't delete Bob", 'That does not read as a request'],
      ['delete Bob and Eve', 'That asks for more than one thing'],
      ['add admin Ada', 'You may not do that'],
      ['x'.repeat(100_000), 'That is too long'],
    ]) {
      await ask(sentence);
      await see(words);
      expect(await button('Run').count()).toBe(0);
    }
  });

  test('takes Run away when the preview expires, and offers to review it again', async () => {
    const { page, ask, press, see, button, values } = await openConsole();
    await ask('delete Bob');
    await see(/^[45]:\d\d left$/);
    await page.route('**/pending', (route) => route.abort());
    await page.clock.fastForward('05:10');
    await see('Its time ran out');
    expect(await button('Run').count()).toBe(0);
    await press('Review again');
    await press('Continue');
    await see(/^[45]:\d\d left$/);
    expect(await values()).toEqual(['Bob']);
  });

  test('gives the outcome of a slow call even after the next sentence', async () => {
    const slow = gate();
    const { page, ask, press, see, model } = await openConsole({
      extend: (registry) =>
        registry.define({ name: 'report', description: 'Report.' }, () =>
          slow.opened.then(() => [{ team: 'North', sold: 3 }]),
        ),
    });
    model.on('report', { action: 'report' });
    await ask('report');
    await press('Run');
    await ask('delete Bob');
    await see('Decide later');
    slow.open();
    await page.getByRole('region', { name: 'Just now' }).getByText('Done').first().click();
    expect(await page.getByRole('cell').allTextContents()).toEqual(['North', '3']);
  });

  test('does not let a double click on Continue land on Run', async () => {
    const { ask, press, see, button, ran, causing } = await openConsole();
    await ask('maybe Bob');
    await press('Continue');
    await button('Run').dispatchEvent('click', { detail: 2 });
    await causing('/reject/', () => press('Discard'));
    await see('Discarded');
    expect(ran).toEqual([]);
  });

  test('without confirmation, runs the shown values by name, but nothing that needs an approval', async () => {
    const { ask, press, see, goTo, button, values, model, ran } = await openConsole(NO_HOLDING);
    await ask('add admin Ada');
    expect(await values()).toEqual(['Ada', 'ADMIN']);
    expect(await button('Decide later').count()).toBe(0);
    const readings = model.requests.length;
    await press('Run');
    await see('It ran as shown.');
    expect(model.requests).toHaveLength(readings);

    await ask('delete Bob');
    await see('This cannot run here');
    await goTo('Approvals');
    await see('Approvals are not set up');
    expect(ran).toEqual(['create-user Ada ADMIN']);
  });
});
