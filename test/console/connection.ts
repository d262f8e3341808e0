import express from 'express';
import fastify from 'fastify';
import { DispatcherError } from 'tinystruct-typesafe';
import { createHttpHandler, type HttpHandler } from 'tinystruct-typesafe/http';

import { afterTest, bearer, listen, office, serve, WITH_TOKENS } from '../http/service';
import { gate, openConsole, visit } from './browser';

const HOSTS: Record<string, (handler: HttpHandler) => Promise<string>> = {
  Express: (handler) => listen(express().use('/ops', handler)),
  async Fastify(handler) {
    const app = fastify({ forceCloseConnections: true }).register(handler.fastify, { prefix: '/ops' });
    afterTest(() => app.close());
    return app.listen({ port: 0, host: '127.0.0.1' });
  },
};

export function connection() {
  test.each(Object.keys(HOSTS))('works for an anonymous person under a prefix in %s', async (host) => {
    const { dispatcher, ran } = await office();
    const { ask, press, see } = await visit(`${await HOSTS[host](createHttpHandler(dispatcher))}/ops`);
    await ask('delete Bob');
    await press('Run');
    await see('Done');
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
    await see('Done');
    expect(await page.locator('.account').innerText()).toMatch(/Signed in as\s+ann/);
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await Promise.all([page.waitForEvent('load'), press('Sign out')]);
    await see('Access token');
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test('keeps a filled form through an expired token for its owner, and shows nothing of it to the next person', async () => {
    const { url, dispatcher } = await serve({ properties: WITH_TOKENS });
    await dispatcher.call('delete-user', { name: 'Zed' }, { principal: 'jwt:ann' });
    const { page, signIn, say, press, field, see, shown, refresh } = await visit(url);
    const expire = async () => {
      const headers = await bearer({ sub: 'ann', exp: 1 });
      await page.route('**/semantic/**', (route) => route.continue({ headers }));
      await refresh();
      await see('has expired');
      await page.unrouteAll({ behavior: 'wait' });
      expect(await page.content()).not.toMatch(/Ada|badge|Signed in/);
    };
    await signIn({ sub: 'ann' });
    await say('add admin Ada');
    await press('Change');
    await field('Name').fill('Ada Lovelace');
    await shown('.badge').waitFor();

    await expire();
    await signIn({ sub: 'ann' });
    expect(await field('Name').inputValue()).toBe('Ada Lovelace');

    await expire();
    await signIn({ sub: 'ben', name: 'Ben Ode' });
    expect(await page.locator('.account').innerText()).toContain('Ben Ode');
    expect(await page.content()).not.toMatch(/Ada|Zed/);
    expect(await shown('.badge').count()).toBe(0);
  });

  test("clears the page when a host's session comes to stand for someone else", async () => {
    let principal = 'ann';
    const { url } = await serve({}, { resolvePrincipal: () => principal });
    const { page, say, refresh } = await visit(url);
    await say('delete Bob');
    principal = 'ben';
    await refresh();
    await page.locator('.account').getByText('ben').waitFor();
    expect(await page.content()).not.toContain('Bob');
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
    await see('Sentences cannot be read just now.');
    model.on('delete Bob', { action: 'delete-user', arguments: { name: 'Bob' } });
    await press('Try again');
    expect(await values()).toEqual(['Bob']);
  });

  test('gives up on a server that hangs, and keeps the sentence to try again', async () => {
    const { page, ask, press, see, values, model } = await openConsole();
    const [asked, answered] = [gate(), gate()];
    model.on('delete Bob', async () => {
      asked.open();
      await answered.opened;
      return { action: 'delete-user', arguments: { name: 'Bob' } };
    });
    await ask('delete Bob');
    await asked.opened;
    await page.clock.fastForward(20_000);
    await see('The server did not answer.');
    answered.open();
    await press('Try again');
    expect(await values()).toEqual(['Bob']);
  });
}
