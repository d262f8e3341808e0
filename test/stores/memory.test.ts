import { EXPIRY_INDEX, positionOf } from '../../src/stores/documents';
import { createMemoryCache } from '../../src/stores/memory-cache';
import { createMemoryStore } from '../../src/stores/memory-store';
import { until } from '../confirmation/payments';
import { ALICE, moved, times, waiting } from './records';

test('the memory store forgets its oldest finished calls, and never a waiting one', async () => {
  const store = createMemoryStore();
  const [kept, ...records] = times(10_002, () => waiting());
  await store.insert(kept, 0);
  for (const record of records) {
    await store.insert(record, 0);
    await store.replace(record, moved(record, 'finished'));
  }
  expect(await store.read(records[0].id)).toBeUndefined();
  expect(await store.list(ALICE, 'finished', 20_000)).toHaveLength(10_000);
  expect(await store.read(kept.id)).toEqual(kept);
});

test('a full memory store forgets its oldest document, however soon a new one expires', async () => {
  const documents = createMemoryStore().documents!;
  const add = (id: string, expiresAt: number) =>
    documents.replace(id, undefined, {
      id,
      body: '',
      positions: { [EXPIRY_INDEX]: positionOf(expiresAt, id) },
    });
  for (let count = 0; count < 100_000; count++) await add(`event-${count}`, 10 + count);
  await add('key', 1);
  expect([await documents.read('event-0'), (await documents.read('key'))?.id]).toEqual([undefined, 'key']);
});

test('the memory cache drops the answer that was used least recently', async () => {
  const cache = createMemoryCache({ ttlSeconds: 0 });
  for (let key = 0; key < 1024; key++) await cache.set(`${key}`, 'answer');
  await cache.get('0');
  await cache.set('one more', 'answer');
  expect([await cache.get('0'), await cache.get('1')]).toEqual(['answer', undefined]);
  await cache.close();
  expect(await cache.get('0')).toBeUndefined();
});

test('the memory cache drops an answer when its time is up', async () => {
  const cache = createMemoryCache({ ttlSeconds: 0.2 });
  await cache.set('key', 'answer');
  expect(await cache.get('key')).toBe('answer');
  await until(async () => (await cache.get('key')) === undefined);
});
