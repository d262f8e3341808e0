import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../errors';
import type { Logger } from '../../../logger';

/** About 30 MB of 384-dimension vectors. */
const MAX_IN_MEMORY = 20_000;
/** Past this the folder starts afresh, which drops the descriptions that are no longer in use. */
const MAX_ON_DISK = 50_000;
const CHECKSUM_BYTES = 32;

/**
 * Sentence vectors by their text, in memory and in a file each. A file ends in a checksum, so one that is
 * torn or damaged is a miss, and processes share the folder without a lock. The files are so small that
 * synchronous calls beat a trip to the thread pool.
 */
export class DescriptionCache {
  readonly #memory = new LRUCache<string, Float32Array>({ max: MAX_IN_MEMORY });
  readonly #inFlight = new Map<string, Promise<Float32Array>>();
  #filesOnDisk: number | undefined;
  #writable = true;

  constructor(
    private readonly folder: string,
    private readonly encode: (text: string) => Promise<Float32Array>,
    private readonly logger: Logger,
  ) {}

  async get(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    // One after another, so that a user's sentence never queues behind a whole catalog.
    for (const text of texts) vectors.push(this.#memory.get(text) ?? (await this.#loadOnce(text)));
    return vectors;
  }

  #loadOnce(text: string): Promise<Float32Array> {
    const loading = this.#inFlight.get(text) ?? this.#load(text).finally(() => this.#inFlight.delete(text));
    this.#inFlight.set(text, loading);
    return loading;
  }

  async #load(text: string): Promise<Float32Array> {
    const name = createHash('sha256').update(text).digest('hex');
    let vector = this.#read(name);
    if (!vector) {
      vector = await this.encode(text);
      if (this.#writable) this.#write(name, vector);
    }
    this.#memory.set(text, vector);
    return vector;
  }

  #read(name: string): Float32Array | undefined {
    try {
      const file = readFileSync(join(this.folder, name));
      const bytes = new Uint8Array(file.subarray(0, -CHECKSUM_BYTES));
      return checksum(name, bytes).equals(file.subarray(-CHECKSUM_BYTES))
        ? new Float32Array(bytes.buffer)
        : undefined;
    } catch {
      return undefined;
    }
  }

  #write(name: string, vector: Float32Array): void {
    const bytes = new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
    try {
      if ((this.#filesOnDisk ?? 0) >= MAX_ON_DISK) {
        rmSync(this.folder, { recursive: true, force: true });
        this.#filesOnDisk = 0;
      }
      mkdirSync(this.folder, { recursive: true });
      this.#filesOnDisk = (this.#filesOnDisk ?? readdirSync(this.folder).length) + 1;
      writeFileSync(join(this.folder, name), Buffer.concat([bytes, checksum(name, bytes)]));
    } catch (error) {
      this.#writable = false;
      this.logger.warn(
        `Descriptions will be encoded at every start, because the cache cannot be written: ${messageOf(error)}. Set typesafe.local.cache-dir to a writable folder.`,
      );
    }
  }
}

function checksum(name: string, bytes: Uint8Array): Buffer {
  return createHash('sha256').update(name).update(bytes).digest();
}
