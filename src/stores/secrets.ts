import { randomBytes } from 'node:crypto';

import { Collection, type Storage } from './collection';
import { createMemoryStore } from './memory-store';

/** Random keys by purpose, on which all instances agree. In a store without documents they last as long as the process. */
export function keepSecrets(storage: Storage): (purpose: string) => Promise<string> {
  const store = storage.store.documents ? storage.store : createMemoryStore();
  const secrets = new Collection<string>({ ...storage, store }, { name: 'secret' });
  return (purpose) => secrets.update(purpose, (kept) => kept ?? randomBytes(32).toString('base64url'));
}
