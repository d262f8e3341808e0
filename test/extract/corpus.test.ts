import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeReply } from 'tinystruct-typesafe/extract';
import { corpusPart } from '../support/corpus';

const { folder, describeWithIt } = corpusPart('extraction');
const lines = (name: string) =>
  readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describeWithIt('the extraction corpus', () => {
  test('every reply gives its value, or an error where one is due', async () => {
    for (const { id, schema, raw, expect: value } of ['cases.jsonl', 'non-answers.jsonl'].flatMap(lines)) {
      const decoded = await decodeReply(schema, raw);
      expect({ id, value: decoded.ok ? decoded.value : undefined }).toEqual({ id, value });
    }
  });

  test('valid JSON reads as JSON.parse reads it, unless a key has two values', async () => {
    for (const { name, text } of lines('json-accept.jsonl')) {
      const decoded = await decodeReply({}, text);
      const expected = name === 'y_object_duplicated_key.json' ? ['$.a'] : JSON.parse(text);
      expect([name, decoded.ok ? decoded.value : decoded.errors.map(({ path }) => path)]).toEqual([
        name,
        expected,
      ]);
    }
  });
});
