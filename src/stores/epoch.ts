/**
 * A server that crashes, is restored or fails over can come back without its latest writes, and then shows a call
 * as waiting that has run. So the store notes which server it was on, and begins a new epoch when that changes.
 */
import { randomUUID } from 'node:crypto';

import type { Documents } from './documents';
import { unwrap, wrap } from './envelope';
import type { Epoch } from './store';

const SUBJECT = { kind: 'document', id: 'epoch' } as const;

/** What a server says about itself. */
export interface ServerState {
  /** It differs after anything that can lose a write. */
  readonly identity: string;
  /** Every write is on disk before it is acknowledged. */
  readonly isDurable?: boolean;
  /** Its data came from its own log, and not from a snapshot or another server. */
  readonly isFromOwnLog?: boolean;
  /** When it last started from a snapshot, which may have been behind. */
  readonly restoredAt?: number | undefined;
  /** It lacks a write that it acknowledged to this process. */
  readonly hasLostWrites?: boolean;
}

type Note = Epoch & Pick<ServerState, 'identity' | 'isDurable'>;

export async function currentEpoch(
  documents: Documents,
  askServer: () => Promise<ServerState>,
): Promise<Epoch> {
  for (;;) {
    const [stored, server] = await Promise.all([documents.read(SUBJECT.id), askServer()]);
    const last = stored && (unwrap(stored.body, SUBJECT, undefined) as unknown as Note);
    const { identity, isDurable, isFromOwnLog, hasLostWrites } = server;
    const isSame = last?.identity === identity;
    if (isSame && last.isDurable === isDurable && !hasLostWrites) return last;

    const isUnbroken = !hasLostWrites && (!last || isSame || !!(last.isDurable && isDurable && isFromOwnLog));
    // Without a note, this may be a snapshot from before the first note.
    const epoch =
      isUnbroken && last ? last : { id: randomUUID(), isFirst: isUnbroken, beganAt: server.restoredAt };
    const note: Note = { ...epoch, identity, isDurable };
    const next = { id: SUBJECT.id, body: wrap(note, SUBJECT, undefined), positions: {} };
    if (await documents.replace(SUBJECT.id, stored, next)) return note;
  }
}
