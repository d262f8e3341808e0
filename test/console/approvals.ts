import { serve, WITH_TOKENS } from '../http/service';
import { ANN, heldFor, openConsole, skipAhead, visit } from './browser';

const KEEP = { 'typesafe.workflow.keep-completed': 'true' };
const CLERK = { principal: 'jwt:ann' };

/** An office in which managers approve deletions and read the audit. */
async function team(approvers = 'managers', keep: object = KEEP) {
  const office = await serve({
    properties: {
      ...WITH_TOKENS,
      ...keep,
      'jwt.groups-claim': 'groups',
      'typesafe.routing.approvers.delete-user': approvers,
      'typesafe.audit.enabled': 'true',
      'typesafe.audit.group': 'managers',
    },
  });
  const signedIn = async (sub: string, ...groups: string[]) => {
    const person = await visit(office.url);
    await person.signIn({ sub, groups });
    return person;
  };
  return { ...office, signedIn };
}

export function approvals() {
  test('shows a manager who asked and in what words, and the clerk why it was rejected', async () => {
    const { signedIn, ran } = await team();
    const ann = await signedIn('ann');
    await ann.say('delete Bob');
    await ann.see('It needs 1 approval from managers.');
    expect(await ann.card('Delete user').getByRole('button').allTextContents()).toEqual([
      'Change',
      'Withdraw',
    ]);
    expect(await ann.page.getByRole('link', { name: 'Audit' }).count()).toBe(0);

    const maria = await signedIn('maria', 'managers');
    await maria.goTo('Approvals');
    expect(await maria.card('Delete user').textContent()).toMatch(/delete Bob.*Asked by ann/);
    expect(await maria.shown('.badge').textContent()).toBe('1 waiting');
    await maria.press('Reject');
    await maria.field('Reason').fill('He is only on leave');
    await maria.press('Reject');
    await maria.page.locator('.badge').waitFor({ state: 'hidden' });

    await ann.refresh();
    await ann.see('Turned down by maria. Nothing ran. “He is only on leave”');
    expect(ran).toEqual([]);
  });

  test('files one request, although its answer is lost and it is sent again', async () => {
    const { signedIn, dispatcher } = await team();
    const ann = await signedIn('ann');
    await ann.page.route('**/converse', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await ann.say('delete Bob');
    await ann.see('No answer came');
    await ann.press('Try again');
    await ann.see('It needs 1 approval from managers.');
    expect((await dispatcher.pending(CLERK)).count).toBe(1);
  });

  test('tells a clerk who comes back why it was rejected, although no history is kept', async () => {
    const { signedIn, dispatcher } = await team('managers', {});
    const { pendingId } = (await dispatcher.dispatch('delete Bob', CLERK)) as never;
    await dispatcher.reject(
      pendingId,
      { principal: 'jwt:maria', groups: ['managers'] },
      { reason: 'On leave' },
    );
    const ann = await signedIn('ann');
    await ann.goTo('Approvals');
    await ann.see('Decided by maria · On leave');
  });

  test('lets a manager amend a call, which then takes a colleague, and lists it all in the audit', async () => {
    const { signedIn, dispatcher, ran } = await team();
    await dispatcher.dispatch('delete Bob', CLERK);
    const maria = await signedIn('maria', 'managers');
    await maria.goTo('Approvals');
    await maria.press('Change');
    await maria.field('Name').fill('');
    await maria.press('Continue');
    await maria.see('This is needed.');
    await maria.field('Name').fill('Rob');
    await maria.press('Continue');
    await maria.see('Values changed since by you');
    expect(await maria.button('Approve').count()).toBe(0);

    const omar = await signedIn('omar', 'managers');
    await omar.goTo('Approvals');
    await omar.see('Values changed since by maria');
    await omar.press('Approve');
    await omar.see('Done');
    expect(ran).toEqual(['delete-user Rob']);

    await dispatcher.dispatch('add admin Ada', { principal: 'jwt:ben' });
    await omar.goTo('Audit');
    await omar.see('Asked by ben');
    await omar.field('Action').selectOption('delete-user');
    await omar.see('Decided by you');
    const rows = await omar.shown('summary').allTextContents();
    expect(rows.map((row) => /^Delete user(.ob)([A-Z][a-z]+)/.exec(row)?.slice(1).join(' ')).sort()).toEqual([
      'Bob Changed',
      'Bob Held',
      'Rob Done',
      'Rob Held',
    ]);
  });

  test('counts approvals, and offers nobody a second one', async () => {
    const { signedIn, dispatcher, ran } = await team('2 of managers');
    await dispatcher.dispatch('delete Bob', CLERK);
    const { goTo, press, see, button } = await signedIn('maria', 'managers');
    await goTo('Approvals');
    await press('Approve');
    await see('Approved by you. It needs 1 more approval from managers.');
    expect(await button('Approve').count()).toBe(0);
    expect(ran).toEqual([]);
  });

  test("decides an agent's calls, and keeps each in its place as others come and go", async () => {
    const { goTo, press, see, shown, refresh, values, dispatcher, ran } = await openConsole();
    const agent = { ...ANN, agent: true };
    await dispatcher.call('delete-user', { name: 'Bob' }, agent);
    await dispatcher.call('delete-user', { name: 'Zed' }, { principal: 'ben' });
    await goTo('Approvals');
    await see('Asked by an agent for you');
    await dispatcher.reject((await dispatcher.pending(ANN)).pending[0].pendingId, ANN);
    await dispatcher.call('delete-user', { name: 'Eve' }, agent);
    await refresh();
    await see('Nothing ran.');
    expect(await shown('.value').allTextContents()).toEqual(['Bob', 'Eve']);
    expect(await values()).toEqual(['Eve']);
    await press('Approve');
    await see('Done');
    expect(ran).toEqual(['delete-user Eve']);
    expect(await heldFor(dispatcher)).toEqual([]);
  });

  test('keeps the finished list fresh, with whom and why, and without abandoned previews', async () => {
    const { page, say, goTo, see, refresh, dispatcher } = await openConsole({
      properties: KEEP,
      extend: (registry) =>
        registry.define(
          { name: 'lock', description: 'Lock.', arguments: [{ key: 'name', description: 'Who.' }] },
          ({ name }) => {
            throw name === 'Eve'
              ? Object.assign(new Error('Eve is locked already.'), { status: 409, expose: true })
              : new Error('the password is hunter2');
          },
        ),
    });
    await say('add admin Ada');
    await say('delete Bob');
    skipAhead(600_000);
    await goTo('Approvals');
    await see('Nothing is waiting for you');

    for (const name of ['Eve', 'Zed']) {
      const held = await dispatcher.call('lock', { name }, { ...ANN, hold: true });
      await expect(dispatcher.confirm((held as { pendingId: string }).pendingId, ANN)).rejects.toThrow();
    }
    await refresh();
    await see('Eve is locked already.');
    expect(
      (await page.getByRole('region', { name: 'Finished' }).locator('summary').allTextContents()).sort(),
    ).toEqual([
      expect.stringMatching(/^LockEveFailed.*Eve is locked already/),
      expect.stringMatching(/^LockZedFailed.*in the server’s log/),
    ]);
    expect(await page.content()).not.toContain('hunter2');
  });

  test("counts down by the server's clock", async () => {
    const { page, goTo, see, button, dispatcher } = await openConsole();
    await page.clock.setSystemTime(Date.now() + 86_400_000);
    await dispatcher.dispatch('delete Bob', ANN);
    await goTo('Approvals');
    await see(/^[45]:\d\d left$/);
    expect(await button('Approve').count()).toBe(1);
  });

  test('warns of a call that was interrupted while it ran, and dismisses it', async () => {
    const { page, goTo, press, see, button, refresh, dispatcher } = await openConsole();
    await dispatcher.dispatch('delete Bob', ANN);
    // It takes a killed process to get there, so these stand in for what the server then answers.
    const [call] = (await dispatcher.pending(ANN)).pending;
    let state = 'running';
    await page.route('**/pending', (route) => route.fulfill({ json: { pending: [{ ...call, state }] } }));
    const conflict = { status: 'ERROR', code: 'PENDING_CONFLICT', outcome: 'INTERRUPTED' };
    await page.route('**/reject/*', (route) => route.fulfill({ status: 409, json: conflict }));

    await goTo('Approvals');
    await see('has not finished yet');
    state = 'interrupted';
    await refresh();
    await see('check its effect');
    expect(await button('Approve').count()).toBe(0);
    await press('Dismiss');
    await see('Dismissed.');
  });
}
