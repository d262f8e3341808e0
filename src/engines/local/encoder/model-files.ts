import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

export const TOKENIZER_PATH = 'tokenizer.json';
/** Where a model may keep its graph, best first. The quantised one is int8, and a quarter of the size. */
const GRAPH_PATHS = ['onnx/model_quantized.onnx', 'model_quantized.onnx', 'onnx/model.onnx', 'model.onnx'];

export interface ModelFiles {
  readonly tokenizer: Uint8Array;
  readonly graph: Uint8Array;
  readonly fingerprint: string;
}

export function modelFiles(tokenizer: Buffer, graph: Buffer): ModelFiles {
  return {
    tokenizer,
    graph,
    fingerprint: createHash('sha256').update(tokenizer).update(graph).digest('hex'),
  };
}

export function findGraph<T>(find: (path: string) => T | undefined): T {
  const graph = GRAPH_PATHS.map(find).find((found) => found !== undefined);
  if (graph === undefined) throw new Error(`it has no ONNX file (${GRAPH_PATHS.join(', ')})`);
  return graph;
}

export async function readModelFolder(folder: string): Promise<ModelFiles> {
  if (!existsSync(folder)) throw new Error('there is no such folder');
  const graph = findGraph((path) => (existsSync(join(folder, path)) ? join(folder, path) : undefined));
  return modelFiles(...(await Promise.all([readFile(join(folder, TOKENIZER_PATH)), readFile(graph)])));
}
