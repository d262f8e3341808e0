import { rmSync } from 'node:fs';
import { createFileStore } from '../../src/stores/file-store';
import { createMemoryStore } from '../../src/stores/memory-store';
import { createPostgresStore } from '../../src/stores/postgres-store';
import { createRedisStore } from '../../src/stores/redis-store';
import type { Store } from '../../src/stores/store';
import { describeWithPostgres, describeWithRedis } from '../support/describe-with';
import { quickFolder } from '../support/quick-folder';
import { startPostgres, startRedis, type TestServer } from '../support/servers';

/** Somewhere to keep records. Every store that `open` returns sees the same ones. */
export interface Repository {
  readonly properties: Record<string, string>;
  readonly server: TestServer;
  open(): Store;
}

interface Backend extends Omit<Repository, 'server'> {
  readonly server?: TestServer;
  clear(): unknown;
  close(): unknown;
}

const backends = {
  memory() {
    let store = createMemoryStore();
    return { properties: {}, open: () => store, clear: () => (store = createMemoryStore()), close() {} };
  },
  file() {
    const directory = quickFolder('typesafe-files-');
    const clear = () => rmSync(directory, { recursive: true, force: true });
    const properties = {
      'typesafe.workflow.repository': 'file',
      'typesafe.workflow.snapshot-dir': directory,
    };
    return { properties, open: () => createFileStore({ directory }), clear, close: clear };
  },
  async redis() {
    const server = await startRedis();
    return served(server, () => createRedisStore({ ...server }));
  },
  async postgres() {
    const server = await startPostgres();
    return served(server, () => createPostgresStore({ url: server.url }));
  },
} satisfies Record<string, () => Backend | Promise<Backend>>;

function served(server: TestServer, open: () => Store): Backend {
  const clear = async () => (await server.start()).clear();
  return { server, properties: server.properties, open, clear, close: () => server.close() };
}

export type Kind = keyof typeof backends;
export const SERVERS: Kind[] = ['redis', 'postgres'];
export const SHARED: Kind[] = ['file', ...SERVERS];
export const ALL: Kind[] = ['memory', ...SHARED];

const describers = {
  memory: describe,
  file: describe,
  redis: describeWithRedis,
  postgres: describeWithPostgres,
};

/** Declares `suite` once for each kind of repository, which is empty at the start of every test. */
export function describeEach(
  kinds: Kind[],
  name: string,
  suite: (repository: Repository, kind: Kind) => void,
) {
  for (const kind of kinds) {
    describers[kind](`${name}: ${kind}`, () => {
      let backend: Backend;
      const opened: Store[] = [];
      beforeAll(async () => {
        backend = await backends[kind]();
      });
      // Beforehand, because a dispatcher that an earlier test closes last still stores its counts.
      beforeEach(async () => {
        await backend.clear();
      });
      afterEach(async () => {
        backend.server?.thaw();
        await Promise.all(opened.splice(0).map((store) => store.close()));
      });
      afterAll(async () => {
        await backend.close();
      });

      const repository = {
        get properties() {
          return backend.properties;
        },
        get server() {
          return backend.server!;
        },
        open() {
          const store = backend.open();
          opened.push(store);
          return store;
        },
      };
      suite(repository, kind);
    });
  }
}
