import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

test('no reply within the limits exhausts a heap of half the promised 512 MB', async () => {
  const args = ['--max-old-space-size=256', join(__dirname, 'largest-replies.js')];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  const tooMany = 'the reply has more than 200000 values';
  expect(JSON.parse(stdout)).toEqual({
    'too many lists': tooMany,
    'too many numbers': tooMany,
    'too many values in strings': tooMany,
    'too many documents': expect.stringContaining('more than 50 documents'),
    'a repair for each character': true,
    'an escape for each character': true,
    'a note for each deep value': true,
    'many deep unions': true,
    'an error for each value': 'NaN is not a JSON value',
    'an issue for each value': 'Invalid input',
    'errors under a long key': 'expected an object, got 1',
    'endless remarks': true,
    streamed: tooMany,
  });
}, 120_000);
