import { type DocumentRange, type Documents, idAt, placesOnlyIn, type StoredDocument } from '../documents';
import { requireNoEviction } from './durability';
import type { RedisServer } from './redis-server';
import { PREFIX, REPLACE_DOCUMENT } from './scripts';

const documentKey = (id: string): string => `${PREFIX}document:${id}`;
const indexKey = (index: string): string => `${PREFIX}index:${index}`;

/** No key is given a time to live, since the `volatile-*` policies would then be free to evict it. */
export class RedisDocuments implements Documents {
  constructor(private readonly server: RedisServer) {}

  async read(id: string): Promise<StoredDocument | undefined> {
    const { body, positions = '{}' } = await this.server.run((redis) => redis.hgetall(documentKey(id)));
    return body === undefined
      ? undefined
      : { id, body, positions: JSON.parse(positions) as StoredDocument['positions'] };
  }

  async replace(id: string, previous?: StoredDocument, next?: StoredDocument): Promise<boolean> {
    if (!previous) await requireNoEviction(this.server);
    const left = placesOnlyIn(previous, next);
    const places = [...left, ...placesOnlyIn(next, previous)];
    const keys = [documentKey(id), ...places.map(([index]) => indexKey(index))];
    const fields = [previous?.body ?? '', next?.body ?? '', JSON.stringify(next?.positions ?? {})];
    const values = [...fields, left.length, ...places.map(([, position]) => position)];
    return (await this.server.script(REPLACE_DOCUMENT, keys, values)) === 1;
  }

  async list(index: string, range: DocumentRange): Promise<StoredDocument[]> {
    const { isDescending, limit } = range;
    const [key, above, below] = [indexKey(index), `(${range.above}`, `(${range.below}`];
    const positions = await this.server.run((redis) =>
      isDescending
        ? redis.zrevrangebylex(key, below, above, 'LIMIT', 0, limit)
        : redis.zrangebylex(key, above, below, 'LIMIT', 0, limit),
    );
    const found = await Promise.all(positions.map((position) => this.read(idAt(position))));
    const documents = found.filter(
      (each, at): each is StoredDocument => each?.positions[index] === positions[at],
    );
    const last = positions[limit - 1];
    if (!last || documents.length === limit) return documents;
    // Some have moved meanwhile, and a short list would be taken for the end.
    const rest = { ...range, [isDescending ? 'below' : 'above']: last, limit: limit - documents.length };
    return [...documents, ...(await this.list(index, rest))];
  }
}
