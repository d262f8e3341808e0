import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFileStore } from '../../src/stores/file-store';
import { failureOf } from '../confirmation/payments';
import { ALICE, batchOf, FAR_FUTURE, moved, waiting } from './records';
import { describeEach } from './repositories';

describeEach(['file'], 'the folder', (repository) => {
  const directory = () => repository.properties['typesafe.workflow.snapshot-dir'];
  const paths = () =>
    (readdirSync(directory(), { recursive: true }) as string[]).map((name) => join(directory(), name));
  const files = (pattern = /./) => paths().filter((path) => statSync(path).isFile() && pattern.test(path));

  test('everything in it is private to the user', async () => {
    const [store, record] = [repository.open(), waiting()];
    await store.insert(record, 0);
    await store.replace(record, moved(record, 'running'));
    await store.addCounts(batchOf({ executed: 1 }));
    expect(new Set(paths().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600, 0o700]));
  });

  test('a deleted record leaves no file', async () => {
    const [store, record] = [repository.open(), waiting()];
    const running = moved(record, 'running');
    await store.insert(record, 0);
    await store.replace(record, running);
    await store.replace(running, undefined);
    expect(files()).toEqual([]);
  });

  test('the sweep clears what a process left when it died while deleting', async () => {
    const store = repository.open();
    await store.insert(waiting({ endsAt: 5 }), 0);
    rmSync(files(/\.head$/)[0]);
    expect(await store.expired(FAR_FUTURE, 10)).toEqual([]);
    expect(files()).toEqual([]);
  });

  test('a record that lost its text is named, and hides no other', async () => {
    const [store, damaged, intact] = [repository.open(), waiting(), waiting()];
    await store.insert(damaged, 0);
    rmSync(files(/\.json$/)[0]);
    await store.insert(intact, 0);
    expect((await failureOf(store.read(damaged.id))).message).toMatch(/\.json is missing/);
    expect(await store.list(ALICE, 'waiting', 10)).toEqual([intact]);
  });

  test.each(['{"version":2,"counts":{}}', '{"vers'])(
    'counters that read %s are not overwritten',
    async (text) => {
      const store = repository.open();
      await store.addCounts(batchOf({ executed: 1 }));
      const [path] = files(/\.json$/);
      writeFileSync(path, text);
      expect((await failureOf(store.addCounts(batchOf({ executed: 1 })))).code).toBe('RECORD_UNREADABLE');
      expect(files(/\.json$/)).toEqual([path]);
    },
  );

  test('a document can be created where a process died while deleting it', async () => {
    const documents = repository.open().documents!;
    const document = { id: 'a', body: 'first', positions: {} };
    await documents.replace('a', undefined, document);
    rmSync(files(/\.head$/)[0]);
    expect(await documents.replace('a', undefined, document)).toBe(true);
    expect(await documents.replace('a', document, undefined)).toBe(true);
    expect(files()).toEqual([]);
  });

  test('a folder that takes no more bytes is not ready, and a ping leaves nothing behind', async () => {
    const ping = `require(process.argv[1]).createFileStore({ directory: process.argv[2] }).ping()
      .catch((error) => console.log(error.code, error.message))`;
    const command = [
      process.execPath,
      '-e',
      ping,
      join(__dirname, '../../dist/stores/file-store'),
      directory(),
    ];
    const output = execFileSync('sh', ['-c', 'ulimit -f 0; exec "$@"', 'sh', ...command], {
      encoding: 'utf8',
    });
    expect(output).toMatch(/^STORE_UNAVAILABLE.*EFBIG/);
    await repository.open().ping();
    expect(files()).toEqual([]);
  });

  test('a path that is not a folder names the setting', async () => {
    const store = createFileStore({ directory: __filename });
    for (const attempt of [() => store.ping(), () => store.insert(waiting(), 0)]) {
      expect(await failureOf(attempt())).toMatchObject({
        code: 'STORE_UNAVAILABLE',
        message: expect.stringContaining('typesafe.workflow.snapshot-dir'),
      });
    }
  });
});
