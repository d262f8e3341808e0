import type { ActionRegistry } from 'tinystruct-typesafe';

import { heldFor, openConsole, PHONE } from './browser';

const NAME = { key: 'name', description: 'The name.' };
const withDeactivation = (registry: ActionRegistry) =>
  registry.define(
    { name: 'deactivate-user', description: 'Deactivate a user.', arguments: [NAME] },
    ({ name }) => `${name} is off`,
  );

export function conversation() {
  test('shows a call before it runs, folds the model away, and keeps results in view', async () => {
    const { page, say, press, see, shown, values, model, ran } = await openConsole();
    await say('add admin Ada');
    expect(await values()).toEqual(['Ada', 'ADMIN']);
    expect(await shown('mark').allTextContents()).toEqual(['admin', 'Ada']);
    expect(await page.locator('main').innerText()).not.toMatch(/%|jev-mock/);
    await page.getByText('How this was read').click();
    await see('Read by jev-mock');
    expect(ran).toEqual([]);

    model.on('add admin Ada', { action: 'delete-user', arguments: { name: 'Ada' } });
    await press('Run');
    await see('Done');
    await say('delete Bob');
    await say('yes');
    expect(ran).toEqual(['create-user Ada ADMIN', 'delete-user Bob']);
    expect(await shown('.returned').count()).toBe(2);
  });

  test('asks for what is missing, takes a correction, and runs on a plain yes alone', async () => {
    const { say, press, see, values, model, dispatcher, ran } = await openConsole();
    model.on('add Ada', { action: 'create-user', arguments: { name: 'Ada' } });
    await say('add Ada');
    await press('ADMIN');
    await see('left');
    await say('no, make it viewer');
    await see('A new request has taken its place.');
    expect(await values()).toEqual(['Ada', 'VIEWER']);
    expect(await heldFor(dispatcher)).toEqual(['create-user Ada VIEWER']);

    await say('yes?');
    await see('still waiting');
    expect(ran).toEqual([]);
    await say('yes');
    expect(ran).toEqual(['create-user Ada VIEWER']);
  });

  test('gives each step of a plan its own value, also when one is changed', async () => {
    const { page, say, press, field, see, values, model, ran } = await openConsole({
      extend: withDeactivation,
    });
    model
      .on(/carol/, { action: 'delete-user', arguments: { name: 'carol' } })
      .on(/alice/, { action: 'deactivate-user', arguments: { name: 'alice' } })
      .on(/carol.*alice/, {
        action: 'deactivate-user',
        arguments: { name: 'alice' },
        gates: { single: 0.05 },
      });
    await say('delete user carol and deactivate alice');
    expect(await page.locator('.steps h2').allTextContents()).toEqual(['Delete user', 'Deactivate user']);
    expect(await values()).toEqual(['carol', 'alice']);

    await press('Change step 2');
    await field('Name').fill('dave');
    await press('Continue');
    await see('A new request has taken its place.');
    await press('Run');
    await see('dave is off');
    expect(ran).toEqual(['delete-user carol']);
  });

  test('leads with no deletion where the sentence points elsewhere, or nowhere', async () => {
    const { page, say, model, dispatcher } = await openConsole();
    model.on(/john/, { action: 'delete-user', arguments: { name: 'john' }, probability: 0.6 });
    for (const sentence of ['remove john as admin', 'help']) {
      await say(sentence);
      const offered = await page.locator('button.choice').allTextContents();
      expect(offered[0]).toMatch(/^Create user/);
      expect(offered.at(-1)).toMatch(/^Delete user\s*Destructive/);
      await say('never mind');
    }
    expect(await heldFor(dispatcher)).toEqual([]);
  });

  test('makes a destructive action and a held one look unlike others', async () => {
    const { say, card, model } = await openConsole({
      properties: { 'typesafe.routing.confirm-actions': 'create-user' },
    });
    model.on('find Bob', { action: 'find-user', arguments: { name: 'Bob' } });
    const looks = [];
    for (const [sentence, title] of [
      ['find Bob', 'Find user'],
      ['add admin Ada', 'Create user'],
      ['delete Bob', 'Delete user'],
    ]) {
      await say(sentence);
      const edge = await card(title).evaluate((element) => getComputedStyle(element).borderColor);
      looks.push({ edge, tag: await card(title).locator('.tag').textContent() });
    }
    expect(looks.map(({ tag }) => tag)).toEqual(['Only reads', 'Needs approval', 'Destructive']);
    expect(new Set(looks.map(({ edge }) => edge)).size).toBe(3);
  });

  test('lets the second half of a double click press nothing, whatever has come under it', async () => {
    const { page, say, press, button, dispatcher, ran } = await openConsole();
    const secondClickOn = async (name: string) => {
      await button(name).hover();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    };
    await say('maybe Bob');
    await secondClickOn('Yes, go ahead');
    await press('Change');
    await press('Continue');
    await secondClickOn('Run');
    await press('Change');
    await secondClickOn('Continue');
    await press('Cancel');
    await button('Run').waitFor();
    expect(ran).toEqual([]);
    expect(await dispatcher.metrics()).toMatchObject({ needsConfirmation: 1, amended: 0 });
  });

  test('keeps Run on the screen of a small phone, turn after turn', async () => {
    const { page, say, button } = await openConsole({}, PHONE);
    for (const sentence of ['add admin Ada', 'delete Bob', 'add admin Ada']) {
      await say(sentence);
      const [run, composer] = [
        await button('Run').last().boundingBox(),
        await page.locator('.composer').boundingBox(),
      ];
      expect(run!.y).toBeGreaterThan(0);
      expect(run!.y + run!.height).toBeLessThanOrEqual(composer!.y);
    }
  });

  test("brings a long plan's question onto the screen of a small phone", async () => {
    const { page, say, button, model } = await openConsole({}, PHONE);
    for (const name of ['Ann', 'Ben', 'Cy'])
      model.on(`delete ${name}`, { action: 'delete-user', arguments: { name } });
    model.on('add Di', { action: 'create-user', arguments: { name: 'Di' } });
    model.on('delete Ann and delete Ben and delete Cy and add Di', {
      action: 'delete-user',
      gates: { single: 0 },
    });
    await say('delete Ann and delete Ben and delete Cy and add Di');
    const [last, composer] = [
      await button('Never mind').boundingBox(),
      await page.locator('.composer').boundingBox(),
    ];
    expect(await page.locator('.asking').textContent()).toMatch(/^Step 4 of 4/);
    expect(last!.y + last!.height).toBeLessThanOrEqual(composer!.y);
  });

  test('asks first even where nothing can be held, and runs nothing that needs an approval', async () => {
    const { say, press, see, ran } = await openConsole({
      properties: { 'typesafe.confirmation.service': 'none' },
    });
    await say('delete Bob');
    await see('This cannot run here');
    await say('add admin Ada');
    expect(ran).toEqual([]);
    await press('Yes, go ahead');
    await see('Done');
    expect(ran).toEqual(['create-user Ada ADMIN']);
  });
}
