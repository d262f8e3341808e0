import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { DescriptionCache } from '../../src/engines/local/encoder/description-cache';
import type { Encoder } from '../../src/engines/local/encoder/encoder';
import { loadEncoder } from '../../src/engines/local/encoder/load-encoder';
import { describeWithEncoder, encoderFolder } from '../support/encoder';
import { TINY_DIMENSIONS, tinyGraph, tinyModel, tinyTokenizer, writeModel } from './tiny-model';

const logger = { debug: jest.fn(), info: jest.fn(), warn: jest.fn(), error: jest.fn() };
const scratch = fs.mkdtempSync(join(tmpdir(), 'encoder-'));
const newFolder = () => fs.mkdtempSync(join(scratch, 'folder-'));
const load = (model: string, cacheDirectory = newFolder()) => loadEncoder({ model, cacheDirectory, logger });
const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, index) => sum + value * b[index], 0);

afterAll(() => fs.rmSync(scratch, { recursive: true }));

describe('a model in a folder', () => {
  const cacheDirectory = newFolder();
  let encoder: Encoder;
  const piecesOf = async (text: string) =>
    (await encoder.encode(text)).tokens.map(({ start, end }) => text.slice(start, end));

  beforeAll(async () => (encoder = await load(writeModel(join(scratch, 'tiny')), cacheDirectory)));
  afterAll(() => encoder.close());

  test('gives a unit sentence vector and a vector for each piece', async () => {
    const { sentence, tokens } = await encoder.encode('create zebra');
    expect(encoder).toMatchObject({ id: 'tiny', dimensions: TINY_DIMENSIONS });
    expect(dot(sentence, sentence)).toBeCloseTo(1);
    expect(tokens.map(({ unknown }) => unknown)).toEqual([false, true]);
    expect(tokens[0].vector[0]).toBeCloseTo(Math.sin(4 * TINY_DIMENSIONS + 1));
  });

  test.each([
    ['  Create USERS,你', ['Create', 'USER', 'S', ',', '你']],
    ['café cafe\u0301', ['café', 'cafe\u0301']],
    ['😀 user', ['😀', 'user']],
    ['[SEP]', ['[', 'SEP', ']']],
    ['\u200b ', []],
  ])('places the pieces of %j in the text as it was typed', async (text, pieces) => {
    expect(await piecesOf(text)).toEqual(pieces);
  });

  test('keeps pieces in order and in bounds, whatever the text', async () => {
    const property = fc.asyncProperty(fc.string({ unit: 'binary' }), async (text) => {
      const { tokens } = await encoder.encode(text);
      return tokens.every(
        ({ start, end }, index) =>
          start >= (tokens[index - 1]?.start ?? 0) && start <= end && end <= text.length,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('says when a text is longer than one pass', async () => {
    expect(await encoder.encode('user '.repeat(254))).toMatchObject({ truncated: false });
    const { truncated, tokens } = await encoder.encode('user '.repeat(255));
    expect([truncated, tokens.length]).toEqual([true, 254]);
  });

  test('gives concurrent callers their own answers', async () => {
    const texts = ['user', 'create user users', 'cafe user'];
    const answers = await Promise.all(texts.map((text) => encoder.encode(text)));
    expect(answers.map(({ tokens }) => tokens.length)).toEqual([1, 4, 2]);
  });

  test("stores descriptions but not users' sentences, and shares none with another model", async () => {
    const [vector] = await encoder.encodeDescriptions(['create user']);
    expect(vector).toEqual((await encoder.encode('create user')).sentence);
    const entries = fs.readdirSync(cacheDirectory, { recursive: true, withFileTypes: true });
    expect(entries.filter((entry) => entry.isFile())).toHaveLength(1);

    const files = { 'tokenizer.json': tinyTokenizer(), 'model.onnx': tinyGraph({ scale: 2 }) };
    const other = await load(writeModel(newFolder(), files), cacheDirectory);
    expect(await other.encodeDescriptions(['create user'])).not.toEqual([vector]);
    await other.close();
    await expect(other.encode('user')).rejects.toMatchObject({ code: 'ENCODER_UNAVAILABLE' });
  });
});

test.each([
  [/cannot run/, { 'onnx/model_quantized.onnx': Buffer.from('version https://git-lfs.github.com/spec/v1') }],
  [/unknown input, pixels/, { 'onnx/model_quantized.onnx': tinyGraph({ input: 'pixels' }) }],
  [/a vector for each token/, { 'onnx/model_quantized.onnx': tinyGraph({ rowShape: [] }) }],
  [/neither WordPiece nor Unigram/, { 'tokenizer.json': tinyTokenizer('BPE') }],
])('an unusable model fails at the start: %s', async (cause, files) => {
  await expect(load(writeModel(newFolder(), { ...tinyModel(), ...files }))).rejects.toMatchObject({
    code: 'ENCODER_UNAVAILABLE',
    message: expect.stringMatching(cause),
  });
});

test('a folder that is missing or empty is named as the cause', async () => {
  await expect(load(join(scratch, 'absent'))).rejects.toThrow(/no such folder.*typesafe.local.encoder/);
  await expect(load(newFolder())).rejects.toThrow(/no ONNX file/);
});

describe('the cache of descriptions', () => {
  const encode = jest.fn(async (text: string) => Float32Array.of(text.length, 1));
  beforeEach(() => jest.clearAllMocks());

  test('encodes a text once, across callers and restarts', async () => {
    const folder = newFolder();
    const cache = new DescriptionCache(folder, encode, logger);
    const [first] = await Promise.all([cache.get(['a', 'bb', 'a']), cache.get(['a'])]);
    expect(await new DescriptionCache(folder, encode, logger).get(['a', 'bb', 'a'])).toEqual(first);
    expect(encode.mock.calls).toEqual([['a'], ['bb']]);
  });

  test.each<[string, (content: Buffer) => Uint8Array]>([
    ['empty', () => Buffer.alloc(0)],
    ['torn', (content) => content.subarray(0, -3)],
    ['altered', (content) => content.map((byte, index) => (index === 2 ? ~byte : byte))],
  ])('replaces an entry that is %s', async (_name, damage) => {
    const folder = newFolder();
    const restart = () => new DescriptionCache(folder, encode, logger).get(['abc']);
    await restart();
    const file = join(folder, fs.readdirSync(folder)[0]);
    fs.writeFileSync(file, damage(fs.readFileSync(file)));
    expect([await restart(), await restart()]).toEqual([[Float32Array.of(3, 1)], [Float32Array.of(3, 1)]]);
    expect(encode).toHaveBeenCalledTimes(2);
  });

  test('works on, with one warning, where it cannot write', async () => {
    const file = join(newFolder(), 'file');
    fs.writeFileSync(file, '');
    expect(await new DescriptionCache(file, encode, logger).get(['a', 'bb'])).toHaveLength(2);
    expect(logger.warn).toHaveBeenCalledTimes(1);
  });
});

describeWithEncoder('the default encoder', () => {
  test('puts a paraphrase nearer than a sentence that shares its words', async () => {
    const encoder = await load(encoderFolder);
    const [query, paraphrase, lookalike] = await encoder.encodeDescriptions([
      'give the customer their money back',
      'Refund a payment.',
      'give the dog their ball back',
    ]);
    await encoder.close();
    expect(encoder.dimensions).toBe(384);
    expect(dot(query, paraphrase)).toBeGreaterThan(dot(query, lookalike));
  });
});
