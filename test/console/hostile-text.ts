import { ANN, openConsole, overflow, PHONE } from './browser';

const MARKUP = '<img src=x onerror=alert(1)></div><script>alert(1)</script>';
const HIDDEN = 'Holds hidden characters, shown by their codes.';

/** A value, how it is shown, and the warnings under it. */
const VALUES: [value: string, shown?: string, ...warnings: string[]][] = [
  [MARKUP],
  ['invoice\u202Efdp.exe', 'invoiceU+202Efdp.exe', HIDDEN],
  ['\u2067Bob\u2069', 'U+2067BobU+2069', HIDDEN],
  [`Bob${'\u200B'.repeat(150)}`, 'BobU+200B ×150', HIDDEN],
  ['Bob\u00A0\u3164\u2028\u2800', 'BobU+00A0U+3164U+2028U+2800', HIDDEN],
  ['Bob\u{E0041}\uFE0F', 'BobU+E0041U+FE0F', HIDDEN],
  ['😀\u{E0100}', '😀U+E0100', HIDDEN],
  [`x${'\u0351'.repeat(100)}`, 'x\u0351\u0351\u0351U+0351 ×97', HIDDEN],
  ['Jose\u0301', 'Jose\u0301', 'Has accents or letters in an unusual encoding.'],
  ['p\u0430ypal', 'p\u0430ypal', 'Mixes alphabets within a word.'],
  ['Bob ', 'Bob ', 'Begins or ends with a space.'],
  ['👩‍👩‍👧 ❤️ 1️⃣ 🇯🇵 👍🏽'],
  ['José Nguyễn Иван 张三 हिन्दी שלום'],
  ['W'.repeat(200)],
];

export function hostileText() {
  test("shows a held call's arguments whole and as they are, on the narrowest phone", async () => {
    const { page, goTo, values, shown, dispatcher } = await openConsole({}, PHONE);
    for (const [name] of VALUES) await dispatcher.call('delete-user', { name }, { ...ANN, agent: true });
    await goTo('Approvals');
    await values();

    const rows = await shown('dd').evaluateAll((all) =>
      all.map((row) => [...row.querySelectorAll('.value, .warning')].map((part) => part.textContent)),
    );
    const expected = VALUES.map(([value, text = value, ...warnings]) => [text, ...warnings]);
    expect(rows.sort()).toEqual(expected.sort());
    expect(await page.locator('main').locator('img, script').count()).toBe(0);
    expect(await overflow(page)).toBe(0);
    const isCut = await shown('.value').evaluateAll((all) =>
      all.some((box) => box.scrollWidth > box.clientWidth),
    );
    expect(isCut).toBe(false);
  });

  test('keeps a sentence, a choice and a result as text, and runs the very value', async () => {
    const word = 'W'.repeat(150);
    const received: unknown[] = [];
    const { page, say, press, see, goTo, shown, model } = await openConsole(
      {
        extend: (registry) =>
          registry.define(
            {
              name: 'tag',
              description: MARKUP,
              arguments: [
                { key: 'label', description: word },
                { key: 'shelf', description: 'Where.', type: 'enum', values: () => ['(a', `\u202E${word}`] },
              ],
            },
            (args) => (received.push(args), { [MARKUP]: `\u202E${word}` }),
          ),
      },
      PHONE,
    );
    const sentence = `\u0007\u202Etag ${word} ${MARKUP}`;
    model.on(/tag/, { action: 'tag', arguments: { label: word, shelf: '(a' } });
    await say(sentence);
    expect(await shown('.said').textContent()).toBe(`U+0007U+202Etag ${word} ${MARKUP}`);
    expect(await overflow(page)).toBe(0);

    await press('Change');
    await page.getByLabel('Shelf').selectOption(`⟨U+202E⟩${word}`);
    expect(await overflow(page)).toBe(0);
    await press('Continue');
    await press('Run');
    await see('Done');
    expect(received).toEqual([{ label: word, shelf: `\u202E${word}` }]);
    expect(await shown('.returned dd').textContent()).toBe(`U+202E${word}`);

    await say('hello');
    expect(await overflow(page)).toBe(0);
    for (const [view, text] of [
      ['Actions', '4 actions'],
      ['Metrics', 'Most asked for'],
    ]) {
      await goTo(view);
      await see(text);
      expect(await overflow(page)).toBe(0);
    }
    expect(await page.locator('main').locator('img, script').count()).toBe(0);
  });
}
