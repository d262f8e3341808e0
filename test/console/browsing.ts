import { ANN, openConsole, overflow, PHONE, skipAhead } from './browser';

export function browsing() {
  test('pages and searches hundreds of actions, and tries an example', async () => {
    const { page, goTo, press, see, shown, values } = await openConsole({
      extend(registry) {
        for (let index = 0; index < 200; index++)
          registry.define({ name: `chore-${index}`, description: `Do chore ${index}.` }, () => index);
        registry.define({ name: 'book', description: 'Book the café.', examples: ['delete Bob'] }, () => 0);
      },
    });
    await goTo('Actions');
    await see('204 actions');
    expect(await shown('details').count()).toBe(50);
    await press('Show more');
    expect(await shown('details').count()).toBe(100);
    await page.getByRole('searchbox').fill('no such thing');
    await see('No action matches');
    await page.getByRole('searchbox').fill('CAFE book');
    await see('1 of 204 actions');
    await shown('summary').click();
    await press('delete Bob');
    expect(await values()).toEqual(['Bob']);
    await page.goBack();
    await see('1 of 204 actions');
  });

  test('finds an action by a plural, a constant or its synonym', async () => {
    const priority = {
      key: 'priority',
      description: 'How soon.',
      type: 'enum',
      values: ['LOW', { name: 'HIGH', value: 'HIGH', synonyms: ['urgent'] }],
    } as const;
    const { page, goTo, shown } = await openConsole({
      extend: (registry) =>
        registry.define(
          { name: 'open-ticket', description: 'Open a ticket.', arguments: [priority] },
          () => 0,
        ),
    });
    await goTo('Actions');
    const found = async (words: string) => {
      await page.getByRole('searchbox').fill(words);
      return shown('summary strong').allTextContents();
    };
    expect(await found('users')).toEqual(['Create user', 'Delete user', 'Find user']);
    expect(await found('deleting users')).toEqual(['Delete user']);
    for (const words of ['tickets', 'urgent', 'low priorities'])
      expect(await found(words)).toEqual(['Open ticket']);
  });

  test('says so when no action is open to the person', async () => {
    const { goTo, see, shown } = await openConsole({ authorize: () => false });
    await see('No actions are open to you');
    await goTo('Actions');
    await see('0 actions');
    expect(await shown('details').count()).toBe(0);
  });

  test('charts the metrics, and keeps them fresh', async () => {
    const { page, goTo, see, shown, dispatcher } = await openConsole();
    await goTo('Metrics');
    await see('Nothing has been asked yet');
    for (const sentence of ['add admin Ada', 'add admin Ada', 'maybe Bob', 'hello'])
      await dispatcher.dispatch(sentence);
    await page.clock.fastForward(10_000);
    await see('Most asked for');

    const chart = (name: string) =>
      page.getByRole('region', { name }).getByRole('listitem').allTextContents();
    expect((await shown('.tiles dd').allTextContents()).slice(0, 3)).toEqual(['4', '2', '50%']);
    expect(await chart('Most asked for')).toEqual(['Create user 2', 'Find user 1']);
    expect(await chart('Confidence')).toEqual(['Under 50% 0', '50–80% 1', '80–90% 0', '90% and up 2']);
    const timed = (await chart('Time to answer')).map((text) => Number(text.split(' ').at(-1)));
    expect(timed.reduce((sum, count) => sum + count)).toBe(4);
  });

  test('counts expiries, adds up, and takes a corrected form for no refusal', async () => {
    const { page, say, press, field, goTo, see, shown, dispatcher } = await openConsole();
    await say('add admin Ada');
    await press('Change');
    await field('Name').fill('');
    await press('Continue');
    await see('This is needed.');
    await field('Name').fill('Eve');
    await press('Continue');
    await press('Run');
    await see('Done');
    await dispatcher.dispatch('delete Bob', ANN);
    skipAhead(600_000);

    await goTo('Metrics');
    await see('What became of 2 requests');
    const parts = async (name: string) =>
      (await page.getByRole('region', { name }).getByRole('listitem').allTextContents()).filter(
        (part) => !part.endsWith(' 0'),
      );
    expect(await parts('2 requests')).toEqual(['Held 2']);
    expect(await parts('2 held calls')).toEqual(['Approved and ran 1', 'Expired 1']);
    expect((await shown('.tiles dd').allTextContents()).slice(0, 3)).toEqual(['2', '1', '0%']);
  });

  test('fits the narrowest phone with enlarged text', async () => {
    const { page, goTo, see, dispatcher } = await openConsole({}, PHONE);
    await dispatcher.call('delete-user', { name: 'Bob' }, { ...ANN, agent: true });
    await page.evaluate(() => (document.documentElement.style.fontSize = '150%'));
    for (const [view, text] of [
      ['Approvals', 'Bob'],
      ['Actions', '3 actions'],
      ['Metrics', 'Time to answer'],
      ['Ask', 'What should be done?'],
    ]) {
      await goTo(view);
      await see(text);
      expect([view, await overflow(page)]).toEqual([view, 0]);
    }
  });

  test('is dark where the system is', async () => {
    const { page, see } = await openConsole();
    await see('What should be done?');
    const brightness = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)));
    expect(await brightness()).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await brightness()).toBeLessThan(50);
  });
}
