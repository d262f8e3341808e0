import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { EncodedText, Encoder } from '../../src/engines/local/encoder/encoder';

const BYTE_RANGE = 127;

interface Pass {
  readonly text: string;
  readonly sentence: Float32Array;
  readonly truncated: boolean;
  /** A byte for each dimension is finer than the encoder's own arithmetic. */
  readonly tokens: readonly {
    start: number;
    end: number;
    unknown: boolean;
    scale: number;
    bytes: Int8Array;
  }[];
}

/** Keeps every pass in a file, since encoding the sentences takes longer than fitting on them. */
export function rememberingEncoder(encoder: Encoder, folder: string): Encoder {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `passes-${encoder.fingerprint.slice(0, 16)}`);
  const records = new Map<string, Buffer>();
  const file = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  for (let offset = 0; offset < file.length;) {
    const record = file.subarray(offset + 4, (offset += 4 + file.readUInt32LE(offset)));
    records.set((deserialize(record) as Pass).text, record);
  }

  const encode = async (text: string): Promise<EncodedText> => {
    let record = records.get(text);
    if (!record) {
      records.set(text, (record = serialize(pack(text, await encoder.encode(text)))));
      const length = Buffer.alloc(4);
      length.writeUInt32LE(record.length);
      appendFileSync(path, Buffer.concat([length, record]));
    }
    return unpack(deserialize(record) as Pass);
  };
  return { ...encoder, encode };
}

function pack(text: string, { sentence, tokens, truncated }: EncodedText): Pass {
  const packed = tokens.map(({ start, end, unknown, vector }) => {
    let top = 0;
    for (let index = 0; index < vector.length; index++) top = Math.max(top, Math.abs(vector[index]!));
    const [scale, bytes] = [top / BYTE_RANGE, new Int8Array(vector.length)];
    for (let index = 0; index < vector.length; index++) bytes[index] = Math.round(vector[index]! / scale);
    return { start, end, unknown, scale, bytes };
  });
  return { text, sentence, truncated, tokens: packed };
}

function unpack({ sentence, truncated, tokens }: Pass): EncodedText {
  const unpacked = tokens.map(({ start, end, unknown, scale, bytes }) => {
    const vector = new Float32Array(bytes);
    for (let index = 0; index < vector.length; index++) vector[index]! *= scale;
    return { start, end, unknown, vector };
  });
  return { sentence, truncated, tokens: unpacked };
}
