import { ANN, gate, heldFor, openConsole, skipAhead } from './browser';

/** An id, or the name of a command. */
const JARGON = /[\da-f]{8}-|semantic\/|PENDING_/;

/** Ann's console, with a deletion on show. */
async function withDeletion() {
  const desk = await openConsole();
  await desk.say('delete Bob');
  const [{ pendingId }] = (await desk.dispatcher.pending(ANN)).pending;
  const news = async (text: string) => {
    await desk.see(text);
    const all = await desk.page.locator('main').innerText();
    expect(all).not.toMatch(JARGON);
    return all;
  };
  return { ...desk, pendingId, news };
}

export function outcomes() {
  test('says that a call which ran elsewhere is done, though its countdown ends', async () => {
    const { page, dispatcher, pendingId, news } = await withDeletion();
    await dispatcher.confirm(pendingId, ANN);
    await page.clock.fastForward(600_000);
    expect(await news('Done')).not.toContain('Expired');
  });

  test('says that a call has expired only once the server does, and offers to ask again', async () => {
    const { press, refresh, news, see, ran } = await withDeletion();
    skipAhead(600_000);
    await refresh();
    await news('so it did not run');
    await press('Ask again');
    await press('Run');
    await see('Done');
    expect(ran).toEqual(['delete-user Bob']);
  });

  test('does not say that nothing ran when Discard comes too late', async () => {
    const { press, dispatcher, pendingId, news } = await withDeletion();
    await dispatcher.confirm(pendingId, ANN);
    await press('Discard');
    expect(await news('Done')).not.toContain('Nothing ran');
  });

  test('does not say Discarded while offline', async () => {
    const { page, press, dispatcher, news } = await withDeletion();
    await page.context().setOffline(true);
    await press('Discard');
    expect(await news('The server did not answer')).not.toContain('Discarded');
    expect(await heldFor(dispatcher)).toEqual(['delete-user Bob']);
    await page.context().setOffline(false);
    await press('Discard');
    await news('Discarded');
    expect(await heldFor(dispatcher)).toEqual([]);
  });

  test.each(['Run', 'yes'])(
    'finds out what became of a call whose answer to "%s" a proxy lost',
    async (way) => {
      const { page, press, say, news, ran } = await withDeletion();
      await page.route('**/converse', async (route) => {
        await route.fetch();
        await route.fulfill({ status: 504, json: { status: 504, message: 'Gateway Timeout' } });
      });
      await (way === 'Run' ? press(way) : say(way));
      await news('Done');
      expect(ran).toEqual(['delete-user Bob']);
    },
  );

  test('does not offer to repeat an unanswered call that was not held', async () => {
    const { page, say, press, see, shown } = await openConsole({
      properties: { 'typesafe.confirmation.service': 'none' },
    });
    await say('add admin Ada');
    await page.route('**/converse', (route) => route.abort());
    await press('Yes, go ahead');
    await see('Check its effect before you ask again.');
    expect(await shown('.thread button').count()).toBe(0);
  });

  test('says that a slow call is running, and gives its result even after the next sentence', async () => {
    const [started, slow] = [gate(), gate()];
    const { page, say, press, see, values, model } = await openConsole({
      extend: (registry) =>
        registry.define({ name: 'export', description: 'Export.' }, async () => {
          started.open();
          await slow.opened;
          return '12 rows';
        }),
    });
    model.on('export', { action: 'export' });
    await say('export');
    await press('Run');
    await started.opened;
    await page.clock.fastForward(20_000);
    await see('It has not finished yet.');
    await say('delete Bob');
    slow.open();
    await see('12 rows');
    expect(await values()).toEqual(['Bob']);
  });
}
