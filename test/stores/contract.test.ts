import { randomUUID } from 'node:crypto';
import type { Store } from '../../src/stores/store';
import { ALICE, batchOf, BOB, FAR_FUTURE, moved, times, waiting } from './records';
import { ALL, describeEach, SERVERS } from './repositories';

describeEach(ALL, 'the store contract', (repository, kind) => {
  let store: Store;
  beforeEach(() => {
    store = repository.open();
  });

  async function inserted(fields = {}) {
    const record = waiting(fields);
    expect(await store.insert(record, 0)).toBe(true);
    return record;
  }

  test('starts empty', async () => {
    await store.ping();
    expect(await store.read(randomUUID())).toBeUndefined();
    expect(await store.list(ALICE, 'waiting', 10)).toEqual([]);
    expect(await store.expired(FAR_FUTURE, 10)).toEqual([]);
    expect(await store.readCounts()).toEqual(new Map());
  });

  test.each([
    ['quotes and escapes', `{"b": 1,  "a":"'; DROP TABLE x; -- \\u0000 \\ $1"}\r\n`],
    ['other scripts', '张三 \u202e e\u0301 👩‍👩‍👧'],
    ['a megabyte', 'x'.repeat(1 << 20)],
  ])('returns a body with %s exactly, to another instance', async (_, body) => {
    const record = await inserted({ body, endsAt: 8.64e15 });
    expect(await repository.open().read(record.id)).toEqual(record);
  });

  test('never overwrites a record by inserting', async () => {
    const record = await inserted();
    const running = moved(record, 'running');
    await store.replace(record, running);
    expect(await store.insert(record, 0)).toBe(false);
    expect(await store.read(record.id)).toEqual(running);
    expect(await store.list(ALICE, 'waiting', 10)).toEqual([]);
  });

  test('lists a record under its present state only', async () => {
    const listed = () =>
      Promise.all((['waiting', 'running', 'finished'] as const).map((state) => store.list(ALICE, state, 10)));
    const record = await inserted();
    const running = moved(record, 'running');
    const finished = moved(record, 'finished');
    expect(await listed()).toEqual([[record], [], []]);
    expect(await store.replace(record, running)).toBe(true);
    expect(await listed()).toEqual([[], [running], []]);
    expect(await store.replace(running, finished)).toBe(true);
    expect(await listed()).toEqual([[], [], [finished]]);
    expect(await store.replace(finished, undefined)).toBe(true);
    expect(await listed()).toEqual([[], [], []]);
  });

  test('refuses a change that is based on an earlier body, and revives nothing', async () => {
    const record = await inserted();
    const running = moved(record, 'running');
    await store.replace(record, running);
    expect(await store.replace(record, moved(record, 'finished'))).toBe(false);
    expect(await store.replace(record, undefined)).toBe(false);
    expect(await store.replace(running, undefined)).toBe(true);
    expect(await store.replace(running, running)).toBe(false);
    expect(await store.read(record.id)).toBeUndefined();
  });

  test('lets a record finish while its lease is being renewed', async () => {
    const record = await inserted();
    const running = moved(record, 'running', { endsAt: 1000 });
    const finished = moved(record, 'finished');
    await store.replace(record, running);
    expect(await store.replace(running, { ...running, endsAt: 2000 })).toBe(true);
    expect(await store.list(ALICE, 'running', 10)).toEqual([{ ...running, endsAt: 2000 }]);

    const renewals = times(5, (index) => store.replace(running, { ...running, endsAt: 3000 + index }));
    expect(await store.replace(running, finished)).toBe(true);
    await Promise.all(renewals);
    expect(await store.read(record.id)).toEqual(finished);
  });

  test('gives rival changes exactly one winner', async () => {
    const rivals = times(6, () => repository.open());
    for (let round = 0; round < 12; round++) {
      const record = await inserted();
      const changes = times(6, (index) => ((index + round) % 3 ? moved(record, 'running') : undefined));
      const wins = await Promise.all(rivals.map((rival, index) => rival.replace(record, changes[index])));
      expect(wins.filter(Boolean)).toHaveLength(1);
      expect(await store.read(record.id)).toEqual(changes[wins.indexOf(true)]);
    }
  });

  test("lists one owner's records, latest first, up to the limit", async () => {
    const [middle, last, first] = await Promise.all([20, 100, 3].map((endsAt) => inserted({ endsAt })));
    await inserted({ owner: BOB });
    expect(await store.list(ALICE, 'waiting', 10)).toEqual([last, middle, first]);
    expect(await store.list(ALICE, 'waiting', 2)).toEqual([last, middle]);
  });

  test("finds anyone's expired waiting records, latest first", async () => {
    const first = await inserted({ endsAt: 10 });
    const last = await inserted({ endsAt: 99, owner: BOB });
    const middle = await inserted({ endsAt: 50 });
    await inserted({ endsAt: 100 });
    for (const state of ['running', 'finished'] as const) {
      const record = await inserted({ endsAt: 60 });
      await store.replace(record, moved(record, state));
    }
    expect(await store.expired(100, 10)).toEqual([last, middle, first]);
    expect(await store.expired(99.5, 2)).toEqual([last, middle]);
    expect(await store.list(ALICE, 'running', 10)).toHaveLength(1);
  });

  test("counts only an owner's unexpired waiting records against the limit", async () => {
    await inserted({ endsAt: 1 });
    await inserted({ owner: BOB });
    const first = await inserted();
    expect(await store.insert(waiting(), 2)).toBe(true);
    const refused = waiting();
    expect(await store.insert(refused, 2)).toBe(false);
    expect(await store.read(refused.id)).toBeUndefined();
    await store.replace(first, moved(first, 'running'));
    expect(await store.insert(waiting(), 2)).toBe(true);
  });

  test('admits exactly the limit from a burst', async () => {
    const admitted = await Promise.all(times(40, () => store.insert(waiting(), 7)));
    expect(admitted.filter(Boolean)).toHaveLength(7);
  });

  test('keeps instances that insert together within the limit', async () => {
    const instances = times(5, () => repository.open());
    const admitted = await Promise.all(times(40, (index) => instances[index % 5].insert(waiting(), 7)));
    const stored = await store.list(ALICE, 'waiting', 100);
    expect(stored).toHaveLength(admitted.filter(Boolean).length);
    expect(stored.length).toBeLessThanOrEqual(7);
    expect(stored.length).toBeGreaterThan(0);
  });

  test('adds up counts from instances that write together', async () => {
    const writes = times(8, async (index) => {
      const [instance, writer] = [repository.open(), randomUUID()];
      const counts = index % 2 ? { a: 1, 'action:删除 "x",{y}': 2 } : { 'action:删除 "x",{y}': 2, a: 1 };
      for (let sequence = 1; sequence <= 5; sequence++)
        await instance.addCounts(batchOf(counts, writer, sequence));
    });
    await Promise.all(writes);
    await store.addCounts(batchOf({ large: 2 ** 50 }));
    expect(Object.fromEntries(await store.readCounts())).toEqual({
      a: 40,
      'action:删除 "x",{y}': 80,
      large: 2 ** 50,
    });
  });

  // Only a reply that crosses a network can be lost.
  if (SERVERS.includes(kind)) {
    test('ignores a batch that arrives twice, or after its successor', async () => {
      const writer = randomUUID();
      for (const sequence of [1, 1, 2, 1, 2]) await store.addCounts(batchOf({ a: 1 }, writer, sequence));
      expect(await store.readCounts()).toEqual(new Map([['a', 2]]));
    });
  }

  test('can be closed twice', async () => {
    const record = await inserted();
    await store.close();
    await store.close();
    expect(await repository.open().read(record.id)).toEqual(record);
  });
});
