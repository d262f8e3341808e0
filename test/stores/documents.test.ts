import { Collection, type PageQuery } from '../../src/stores/collection';
import { removeExpired } from '../../src/stores/documents';
import { createSealer, type Sealer } from '../../src/stores/sealer';
import { failureOf, newKey } from '../confirmation/payments';
import { FAR_FUTURE, times } from './records';
import { ALL, describeEach } from './repositories';

interface Note {
  text: string;
  at: number;
  groups?: string[];
  until?: number;
}

const EVERYTHING = { above: '', below: 'z', isDescending: false, limit: 100 };

afterEach(() => jest.restoreAllMocks());

describeEach(ALL, 'the contract for documents', (repository) => {
  const warnings: string[] = [];
  const logger = {
    debug() {},
    info() {},
    error() {},
    warn: (message: string) => void warnings.push(message),
  };
  const open = (sealer?: Sealer, name = 'note') =>
    new Collection<Note>(
      { store: repository.open(), sealer, logger },
      {
        name,
        expiresAt: ({ until = FAR_FUTURE }) => until,
        indexes: ({ at, groups = [] }) => Object.fromEntries(groups.map((group) => [group, at])),
      },
    );
  const put = (notes: Collection<Note>, note: Note) => notes.update(note.text, () => note);
  const texts = async (notes: Collection<Note>, index: string, query: Partial<PageQuery> = {}) =>
    (await notes.page(index, { limit: 100, ...query })).values.map(({ text }) => text);
  beforeEach(() => void warnings.splice(0));

  test('a value reaches another instance whole, under any key, in its own collection only', async () => {
    const note = { text: `../张三 '; -- \0 \ud800 ${'x'.repeat(100_000)}`, at: 1 };
    await put(open(), note);
    expect(await open().get(note.text)).toEqual(note);
    expect(await open(undefined, 'other').get(note.text)).toBeUndefined();
  });

  test('a change that is based on an earlier body is refused', async () => {
    const documents = repository.open().documents!;
    const [first, second] = ['first', 'second'].map((body) => ({ id: 'a', body, positions: {} }));
    expect(await documents.replace('a', first, second)).toBe(false);
    expect(await documents.replace('a', undefined, first)).toBe(true);
    expect(await documents.replace('a', undefined, second)).toBe(false);
    expect(await documents.replace('a', first, second)).toBe(true);
    expect(await documents.replace('a', first, undefined)).toBe(false);
    expect(await documents.read('a')).toEqual(second);
  });

  test('rivals lose no update, and leave one entry in the index', async () => {
    const count = (note?: Note) => ({ text: 'n', at: (note?.at ?? 0) + 1, groups: ['all'] });
    await Promise.all(
      times(5, async () => {
        const notes = open();
        for (let round = 0; round < 8; round++) await notes.update('n', count);
      }),
    );
    expect((await open().page('all', { limit: 9 })).values).toMatchObject([{ at: 40 }]);
  });

  test('a key that rivals create and delete by turns has one holder at a time', async () => {
    let holders = 0;
    const seen: number[] = [];
    await Promise.all(
      times(4, async (at) => {
        const notes = open();
        for (let turns = 0; turns < 8;) {
          if ((await notes.update('lock', (note) => note ?? { text: 'lock', at })).at !== at) continue;
          seen.push(++holders);
          expect(await notes.get('lock')).toMatchObject({ at });
          holders--;
          turns++;
          await notes.update('lock', () => undefined);
        }
      }),
    );
    expect(seen).toEqual(times(32, () => 1));
  });

  test('indexes follow their values', async () => {
    const notes = open();
    await put(notes, { text: 'a', at: 9, groups: ['x', 'y'] });
    await put(notes, { text: 'b', at: 10, groups: ['x'] });
    expect([await texts(notes, 'x'), await texts(notes, 'y')]).toEqual([['b', 'a'], ['a']]);
    await put(notes, { text: 'a', at: 11, groups: ['x', 'z'] });
    await notes.update('b', () => undefined);
    expect(await Promise.all(['x', 'y', 'z'].map((index) => texts(notes, index)))).toEqual([
      ['a'],
      [],
      ['a'],
    ]);
  });

  test.each([false, true])(
    'pages miss and repeat nothing among equal ranks (ascending: %s)',
    async (isAscending) => {
      const notes = open();
      await Promise.all(times(25, (index) => put(notes, { text: `${index}`, at: index % 5, groups: ['x'] })));
      const pages: Note[][] = [];
      let cursor: string | undefined;
      do {
        const page = await notes.page('x', { min: 1, max: 3, isAscending, cursor, limit: 3 });
        pages.push(page.values);
        cursor = page.cursor;
        // The value under the cursor need not last.
        await notes.update(page.values[2].text, () => undefined);
      } while (cursor);
      const ranks = [1, 2, 3].flatMap((at) => times(5, () => at));
      expect(pages.flat().map(({ at }) => at)).toEqual(isAscending ? ranks : ranks.reverse());
      expect([pages.length, new Set(pages.flat().map(({ text }) => text)).size]).toEqual([5, 15]);
      expect((await failureOf(notes.page('x', { cursor: '../', limit: 1 }))).code).toBe('INVALID_INPUT');
    },
  );

  test('an expired value is absent at once, and is deleted by the sweep or by a later writer', async () => {
    const [notes, documents, now] = [open(), repository.open().documents!, Date.now()];
    for (const [index, text] of ['a', 'b', 'c'].entries())
      await put(notes, { text, at: index, groups: ['x'], until: now + 3_600_000 * (index + 1) });
    const clock = jest.spyOn(Date, 'now').mockReturnValue(now + 3_600_001);
    expect([await notes.get('a'), await texts(notes, 'x')]).toEqual([undefined, ['c', 'b']]);
    await removeExpired(documents, 10);
    expect(await documents.list('expiry', EVERYTHING)).toHaveLength(2);
    clock.mockReturnValue(now + 7_200_001);
    await notes.update('another', () => undefined);
    expect(await documents.list('expiry', EVERYTHING)).toHaveLength(1);
  });

  test('a sealed value shows nothing and cannot be moved, and an unreadable one hides no other', async () => {
    const [notes, documents] = [open(createSealer([newKey()])), repository.open().documents!];
    await put(notes, { text: 'Grace', at: 1, groups: ['managers'], until: FAR_FUTURE - 1 });
    await put(notes, { text: 'Hopper', at: 2, groups: ['managers'] });
    const [first, second] = await documents.list('expiry', EVERYTHING);
    expect(JSON.stringify([first, second])).not.toMatch(/Grace|Hopper|managers/);
    await documents.replace(first.id, first, { ...first, body: second.body });
    expect((await failureOf(notes.get('Grace'))).code).toBe('RECORD_UNREADABLE');
    expect(await texts(notes, 'managers')).toEqual(['Hopper']);
    expect(warnings).toEqual([expect.stringMatching(/Skipped 1/)]);
  });
});
