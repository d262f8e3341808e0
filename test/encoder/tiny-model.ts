import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// A stand-in for a real model: an ONNX graph that looks each token up in a table, written as protobuf by hand.
const VOCABULARY = '[PAD] [UNK] [CLS] [SEP] create user ##s cafe [ ] sep , 你'.split(' ');
export const TINY_DIMENSIONS = 4;

const varint = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
const number = (tag: number, value: number) => Buffer.from([...varint(tag << 3), ...varint(value)]);
function field(tag: number, ...parts: (Buffer | string)[]) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((tag << 3) | 2), ...varint(body.length)]), body]);
}

const FLOAT = 1;
const INT64 = 7;
const port = (tag: number, name: string, type: number) =>
  field(tag, field(1, name), field(2, field(1, number(1, type))));

export function tinyGraph({ input = 'input_ids', rowShape = [TINY_DIMENSIONS], scale = 1 } = {}) {
  const cells = VOCABULARY.length * rowShape.reduce((product, size) => product * size, 1);
  const table = Float32Array.from({ length: cells }, (_, index) => Math.sin(index * scale + 1));
  const shape = [VOCABULARY.length, ...rowShape].map((size) => number(1, size));
  const graph = field(
    7,
    field(1, field(1, 'table'), field(1, input), field(2, 'states'), field(4, 'Gather')),
    field(2, 'tiny'),
    field(5, ...shape, number(2, FLOAT), field(8, 'table'), field(9, Buffer.from(table.buffer))),
    port(11, input, INT64),
    port(12, 'states', FLOAT),
  );
  return Buffer.concat([number(1, 8), field(8, number(2, 13)), graph]);
}

export function tinyTokenizer(type = 'WordPiece') {
  const vocab = Object.fromEntries(VOCABULARY.map((token, id) => [token, id]));
  const definition = {
    added_tokens: VOCABULARY.slice(0, 4).map((content, id) => ({ id, content, special: true })),
    normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
    decoder: null,
    model: { type, unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  };
  return Buffer.from(JSON.stringify(definition));
}

export const tinyModel = (): Record<string, Buffer> => ({
  'tokenizer.json': tinyTokenizer(),
  'onnx/model_quantized.onnx': tinyGraph(),
});

export function writeModel(folder: string, files = tinyModel()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
