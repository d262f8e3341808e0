import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { chromium } from 'playwright-core';

import { describeWhen } from '../support/describe-when';
import { jsonLines, withEval } from './fixture';

const BROWSER = process.env.CHROMIUM_PATH ?? '/usr/bin/chromium';
const MARKUP = '</dd><script>document.title="x"</script><img src="x.png"> &amp; $& {{x}}';
const CONTROLS = 'ping\u001b[2J\nLine 9: forged\u202e';
const CASES = jsonLines([
  { input: MARKUP, action: null, kind: '<b>odd</b>' },
  { input: CONTROLS, action: null },
  { input: 'ping', action: 'ping' },
]);
const stage = withEval((input) => ({ action: 'ping', probability: input === 'ping' ? 0.95 : 0.85 }));

test.each([[[]], [['--json']]])('a sentence cannot steer the terminal or forge a line (%j)', async (args) => {
  const { stdout } = await stage.run(CASES, args);
  expect(stdout).toMatch(/ping\\u001b\[2J\\(n|u000a)Line 9: forged\\u202e/);
});

test('a report that is asked for is written, even where nothing would run', async () => {
  const args = ['--report', '{}/report.html', '-Dtypesafe.routing.confirm-actions=ping'];
  expect((await stage.run(CASES, args)).status).toBe(0);
  const page = readFileSync(join(stage.folder, 'report.html'), 'utf8');
  expect(page).toContain('Risk against coverage');
  expect(page).not.toMatch(/NaN|Infinity|undefined|<script/);
});

describeWhen(existsSync(BROWSER), 'It needs Chromium: install it, or set CHROMIUM_PATH.')(
  'the HTML report',
  () => {
    test("draws both charts from one file, and shows users' text as text", async () => {
      await stage.run(CASES, ['--report', '{}/report.html', '--target-error=0.1'], { name: 'a&lt;.jsonl' });
      const browser = await chromium.launch({ executablePath: BROWSER });
      try {
        const page = await browser.newPage({ viewport: { width: 360, height: 640 } });
        const requests: string[] = [];
        page.on('request', (request) => requests.push(request.url()));
        await page.goto(pathToFileURL(join(stage.folder, 'report.html')).href);

        expect(requests).toHaveLength(1);
        expect(await page.title()).toBe('Evaluation of a&lt;.jsonl');
        expect(await page.locator('dd').first().textContent()).toBe(MARKUP);
        expect(await page.locator('script, img, b').count()).toBe(0);
        expect(await page.locator('svg .dot').allTextContents()).toEqual([
          'At 0.95: 33.3% would run, 0.0% of them wrong',
          'At 0.85: 100.0% would run, 66.7% of them wrong',
          '2 calls, with a mean confidence of 85.0%: 0.0% right',
          '1 call, with a mean confidence of 95.0%: 100.0% right',
        ]);
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
      } finally {
        await browser.close();
      }
    });
  },
);
