import express from 'express';
import fastify from 'fastify';
import { DispatcherError } from 'tinystruct-typesafe';
import { createHttpHandler, type HttpHandler } from 'tinystruct-typesafe/http';

import { afterTest, bearer, listen, office, serve, WITH_TOKENS } from '../http/service';
import { describeInBrowser, heldFor, openConsole, visit } from './browser';

const HOSTS: Record<string, (handler: HttpHandler) => Promise<string>> = {
  Express: (handler) => listen(express().use('/ops', handler)),
  async Fastify(handler) {
    const app = fastify({ forceCloseConnections: true }).register(handler.fastify, { prefix: '/ops' });
    afterTest(() => app.close());
    return app.listen({ port: 0, host: '127.0.0.1' });
  },
};

describeInBrowser("the console's connection", () => {
  test.each(Object.keys(HOSTS))('works for an anonymous person under a prefix in %s', async (host) => {
    const { dispatcher, ran } = await office();
    const { ask, press, see } = await visit(`${await HOSTS[host](createHttpHandler(dispatcher))}/ops`);
    await ask('delete Bob');
    await press('Run');
    await see('It ran as shown.');
    expect(ran).toEqual(['delete-user Bob']);
  });

  test('asks for a token, takes it as people paste it, and keeps it only in the tab', async () => {
    const { url } = await serve({ properties: WITH_TOKENS });
    const { page, ask, press, see } = await visit(url);
    const signIn = (token: string) =>
      page
        .getByLabel('Access token')
        .fill(token)
        .then(() => press('Sign in'));
    await signIn('eyJhbGciOi…');
    await see('Copy it again');
    await signIn((await bearer({ sub: 'ann' }, 'x'.repeat(40))).authorization);
    await see('wrongly signed');
    await signIn(` "Authorization: ${(await bearer({ sub: 'ann' })).authorization}" `);
    await see('What should be done?');

    await page.reload();
    await ask('delete Bob');
    await press('Run');
    await see('jwt:ann');
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await Promise.all([page.waitForEvent('load'), press('Sign out')]);
    await see('Access token');
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test('when the token expires, keeps the sentence and afterwards rejects the preview', async () => {
    const { url, dispatcher } = await serve({ properties: WITH_TOKENS });
    const { page, ask, press, see, causing } = await visit(url);
    const { authorization } = await bearer({ sub: 'ann' });
    await page.getByLabel('Access token').fill(authorization);
    await press('Sign in');
    await ask('delete Bob');
    await see('Decide later');

    const headers = await bearer({ sub: 'ann', exp: 1 });
    await page.route('**/semantic/**', (route) => route.continue({ headers }));
    await causing('/reject/', () => page.clock.fastForward(10_000));
    await see('has expired');
    await page.unrouteAll();
    expect(await heldFor(dispatcher, { principal: 'jwt:ann' })).toEqual(['delete-user Bob']);

    await page.getByLabel('Access token').fill(authorization);
    await causing('/reject/', () => press('Sign in'));
    expect(await heldFor(dispatcher, { principal: 'jwt:ann' })).toEqual([]);
    expect(await page.getByRole('textbox').inputValue()).toBe('delete Bob');
  });

  test('reports an outage of the model or the server, and tries again', async () => {
    const { page, ask, press, see, values, model } = await openConsole();
    await page.route('**/semantic/actions', (route) => route.abort());
    await page.reload();
    await see('The console could not start');
    await page.unrouteAll();
    await press('Try again');

    model.on('delete Bob', new DispatcherError('UPSTREAM_UNAVAILABLE', 'Down.'));
    await ask('delete Bob');
    await see('The model is not available, so nothing ran.');
    model.on('delete Bob', { action: 'delete-user', arguments: { name: 'Bob' } });
    await press('Try again');
    expect(await values()).toEqual(['Bob']);
  });

  test("takes a proxy's error for no answer, after which a held call still runs only once", async () => {
    const { page, ask, press, see, ran } = await openConsole();
    await page.route('**/confirm/*', async (route) => {
      await route.fetch();
      await route.fulfill({ status: 504, json: { status: 504, message: 'Gateway Timeout' } });
    });
    await ask('delete Bob');
    await press('Run');
    await see('may or may not have run');
    await page.unrouteAll();
    await press('Run');
    await see('No longer waiting');
    expect(ran).toEqual(['delete-user Bob']);
  });

  test('lets an unanswered call be tried again later, without disturbing the next preview', async () => {
    const { page, ask, press, see, button, causing, dispatcher, ran } = await openConsole();
    await page.route('**/confirm/*', (route) => route.abort(), { times: 1 });
    await ask('delete Bob');
    await press('Run');
    await see('may or may not have run');
    expect(await button('Change').count()).toBe(0);

    await ask('add admin Ada');
    await see('Decide later');
    const recent = page.getByRole('region', { name: 'Just now' });
    await recent.locator('summary').click();
    await press('Run', recent);
    await see('It ran as shown.');
    await causing('/reject/', () => press('Discard'));
    expect(ran).toEqual(['delete-user Bob']);
    expect(await heldFor(dispatcher)).toEqual([]);
  });

  test('does not offer to repeat an unanswered call that was not held', async () => {
    const properties = { 'typesafe.confirmation.service': 'none' };
    const { page, ask, press, see, button } = await openConsole({ properties });
    await page.route('**/semantic/call', (route) => route.abort());
    await ask('add admin Ada');
    await press('Run');
    await see('Check its effect before you ask again.');
    expect(await button('Run').count()).toBe(0);
  });
});
