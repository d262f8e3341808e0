import { ANN, describeInBrowser, gate, heldFor, openConsole } from './browser';

describeInBrowser('approvals in the console', () => {
  test("lists the person's own held calls, and approves or rejects each", async () => {
    const properties = { 'typesafe.workflow.keep-completed': 'true' };
    const { page, goTo, press, see, shown, values, dispatcher, ran } = await openConsole({ properties });
    await dispatcher.dispatch('delete Bob', ANN);
    await dispatcher.call('create-user', { name: 'Eve', role: 'ADMIN' }, { ...ANN, agent: true });
    await dispatcher.call('delete-user', { name: 'Zed' }, { principal: 'ben' });
    await goTo('Approvals');
    expect((await values()).sort()).toEqual(['ADMIN', 'Bob', 'Eve']);
    expect(await shown('.badge').textContent()).toBe('2 waiting');

    const card = (name: string) => page.getByRole('article', { name });
    expect(await card('Delete user').textContent()).toMatch(/delete Bob.*99% confidence.*[45]:\d\d left/);
    expect(await card('Create user').textContent()).toContain('Asked by an agent');
    await press('Reject', card('Create user'));
    await see('Nothing ran.');
    await press('Approve', card('Delete user'));
    await see('It ran as shown.');
    await page.locator('.badge').waitFor({ state: 'hidden' });
    expect(ran).toEqual(['delete-user Bob']);
    expect(await heldFor(dispatcher)).toEqual([]);

    await page.reload();
    await see('Finished');
    expect(await shown('.history .tag').allTextContents()).toEqual(['Ran', 'Rejected']);
  });

  test('leaves a preview out until the person keeps it, and then keeps it past a reload', async () => {
    const { page, ask, goTo, press, see, values } = await openConsole();
    await ask('delete Bob');
    await see('Decide later');
    await goTo('Approvals');
    await see('Nothing is waiting for you');
    await goTo('Ask');
    await press('Decide later');
    await goTo('Approvals');
    await page.reload();
    expect(await values()).toEqual(['Bob']);
  });

  test('keeps each call in its place as others come and go', async () => {
    const { page, goTo, see, button, values, dispatcher } = await openConsole();
    await dispatcher.call('delete-user', { name: 'Bob' }, ANN);
    await goTo('Approvals');
    await button('Approve').waitFor();
    await dispatcher.reject((await dispatcher.pending(ANN)).pending[0].pendingId, ANN);
    await dispatcher.call('delete-user', { name: 'Eve' }, ANN);
    await page.clock.fastForward(10_000);
    await see('No longer waiting');
    expect(await values()).toEqual(['Bob', 'Eve']);
    expect(await button('Approve').count()).toBe(1);
  });

  test("counts down by the server's clock", async () => {
    const { page, goTo, see, button, dispatcher } = await openConsole();
    await page.clock.setSystemTime(Date.now() + 86_400_000);
    await dispatcher.dispatch('delete Bob', ANN);
    await goTo('Approvals');
    await see(/^[45]:\d\d left$/);
    expect(await button('Approve').count()).toBe(1);
  });

  test('shows a call that is running elsewhere, and one whose action fails', async () => {
    const [started, slow] = [gate(), gate()];
    const { page, goTo, press, see, button, dispatcher } = await openConsole({
      extend: (registry) =>
        registry
          .define({ name: 'purge', description: 'Purge.', effect: 'destructive' }, () => {
            started.open();
            return slow.opened;
          })
          .define({ name: 'break', description: 'Break.', effect: 'destructive' }, () => {
            throw new Error('the password is hunter2');
          }),
    });
    await dispatcher.call('purge', {}, ANN);
    const running = dispatcher.confirm((await dispatcher.pending(ANN)).pending[0].pendingId, ANN);
    await started.opened;
    await dispatcher.call('break', {}, ANN);
    await goTo('Approvals');
    await see('has not finished yet');
    slow.open();
    await running;
    await press('Approve');
    await see('may have taken effect in part');
    await see('No longer waiting');
    expect(await button('Approve').count()).toBe(0);
    expect(await page.content()).not.toContain('hunter2');
  });

  test('warns of a call that was interrupted while it ran, and dismisses it', async () => {
    const { page, goTo, press, see, button, dispatcher } = await openConsole();
    await dispatcher.dispatch('delete Bob', ANN);
    // It takes a killed process to get there, so these stand in for what the server then answers.
    const [call] = (await dispatcher.pending(ANN)).pending;
    let state = 'running';
    await page.route('**/pending', (route) => route.fulfill({ json: { pending: [{ ...call, state }] } }));
    const conflict = { status: 'ERROR', code: 'PENDING_CONFLICT', message: 'It is now dismissed.' };
    await page.route('**/reject/*', (route) => route.fulfill({ status: 409, json: conflict }));

    await goTo('Approvals');
    await see('has not finished yet');
    state = 'interrupted';
    await page.clock.fastForward(10_000);
    await see('check its effect');
    expect(await button('Approve').count()).toBe(0);
    await press('Dismiss');
    await see('It may have taken effect');
  });
});
