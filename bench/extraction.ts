/** How many of the corpus's replies are decoded rightly: node bin/run-ts.js bench/extraction.ts CORPUS_FOLDER */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import Ajv from 'ajv';
import { jsonrepair } from 'jsonrepair';

import { decodeReply } from '../src/extract';

async function accuracy(corpus: string): Promise<void> {
  const lines = readFileSync(join(corpus, 'extraction/cases.jsonl'), 'utf8').trim().split('\n');
  const cases = lines.map((line) => JSON.parse(line) as { schema: object; raw: string; expect?: unknown });
  const decoders: Record<string, (schema: object, raw: string) => unknown> = {
    ours: (wanted, raw) =>
      decodeReply(wanted, raw).then((decoded) => (decoded.ok ? decoded.value : undefined)),
    'jsonrepair + ajv': (wanted, raw) => {
      try {
        const value: unknown = JSON.parse(jsonrepair(raw));
        return new Ajv({ coerceTypes: 'array', strict: false }).validate(wanted, value) ? value : undefined;
      } catch {
        return undefined;
      }
    },
  };
  for (const [name, decode] of Object.entries(decoders)) {
    const counts = { right: 0, refused: 0, 'silently wrong': 0 };
    for (const { schema: wanted, raw, expect } of cases) {
      const value = await decode(wanted, raw);
      counts[
        isDeepStrictEqual(value, expect) ? 'right' : value === undefined ? 'refused' : 'silently wrong'
      ]++;
    }
    console.log(name.padEnd(20), counts);
  }
}

const [corpus] = process.argv.slice(2);
if (!corpus) throw new Error("Give the corpus's folder.");
void accuracy(corpus);
