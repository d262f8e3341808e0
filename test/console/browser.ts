import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import type { Dispatcher } from 'tinystruct-typesafe';

import { afterTest, bearer, serve } from '../http/service';
import { describeWhen } from '../support/describe-when';
import { findProgram } from '../support/servers';

// The headless shell draws no window, which makes a page about three times cheaper.
const executablePath = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
  .map(findProgram)
  .find(Boolean);

let browser: Browser;

export function describeInBrowser(name: string, suite: () => void) {
  describeWhen(executablePath !== undefined, 'Put chromium-headless-shell or chromium on the PATH.')(
    name,
    () => {
      beforeAll(async () => {
        browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
      });
      afterAll(() => browser.close());
      suite();
    },
  );
}

/** A page at this address. Its test fails if a script throws, the policy is broken or another origin is asked. */
export async function visit(url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ locale: 'en-US', timezoneId: 'UTC', ...options });
  const faults: string[] = [];
  page.setDefaultTimeout(8_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => line.text().startsWith('Failed to load resource') || faults.push(line.text()));
  page.on(
    'request',
    (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()),
  );
  afterTest(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.clock.install();
  await page.goto(url);
  return person(page);
}

export const PHONE = { viewport: { width: 320, height: 640 } };

/** How many pixels the page scrolls sideways. */
export const overflow = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

export const ANN = { principal: 'ann' };

/** The office of the HTTP tests, with Ann at its console. */
export async function openConsole(
  options: Parameters<typeof serve>[0] = {},
  context?: BrowserContextOptions,
) {
  const office = await serve(options, { resolvePrincipal: () => ANN.principal });
  return { ...office, ...(await visit(office.url, context)) };
}

function person(page: Page) {
  const shown = (selector: string) => page.locator(selector).filter({ visible: true });
  const ask = async (sentence: string) => {
    await page.getByRole('textbox', { name: 'What should be done?' }).fill(sentence);
    await page.keyboard.press('Enter');
  };
  return {
    page,
    shown,
    see: (text: string | RegExp) =>
      page.locator('main').getByText(text).filter({ visible: true }).first().waitFor(),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** The last such button, since a thread grows downwards. */
    press: (name: string, within: Page | Locator = page) =>
      within
        .getByRole('button', { name: new RegExp(`^${name}`) })
        .last()
        .click(),
    card: (name: string) => page.getByRole('article', { name }).last(),
    field: (name: string) =>
      page
        .getByLabel(new RegExp(`^${name}`))
        .filter({ visible: true })
        .last(),
    /** Lets the page's next refresh come due. */
    refresh: () => page.clock.fastForward(10_000),
    async signIn(claims: Record<string, unknown>) {
      await page.getByLabel('Access token').fill((await bearer(claims)).authorization);
      await page.keyboard.press('Enter');
      await page.getByRole('navigation').waitFor();
    },
    goTo: (name: string) => page.getByRole('navigation').getByRole('link', { name }).click(),
    ask,
    /** Asks, and waits for the reply. */
    async say(sentence: string) {
      await page.getByRole('navigation').waitFor();
      const turn = page.locator('.thread > li').nth(await page.locator('.thread > li').count());
      await ask(sentence);
      await turn.locator('.reply > :not(.busy)').first().waitFor();
    },
    /** The argument values of the calls that are open. */
    async values() {
      const open = shown('[data-state=WAITING] .value');
      await open.first().waitFor();
      return open.allTextContents();
    },
  };
}

export async function heldFor(dispatcher: Dispatcher, caller = ANN) {
  const { pending } = await dispatcher.pending(caller);
  return pending.map((call) => [call.action, ...Object.values(call.arguments)].join(' '));
}

/** Moves the server's clock on. */
export function skipAhead(ms: number) {
  const now = Date.now.bind(Date);
  const clock = jest.spyOn(Date, 'now').mockImplementation(() => now() + ms);
  afterTest(() => clock.mockRestore());
}

/** A promise that the test settles. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
