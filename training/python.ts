import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Layer, Layers } from '../src/engines/local/network/network';

/** Runs a script of training/python with the interpreter that PYTHON names, and gives what it prints. */
export function python(script: string, ...args: string[]): string {
  const command = ['-B', join(__dirname, 'python', script), ...args];
  return execFileSync(process.env.PYTHON ?? 'python3', command, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

export type LayersJson = Record<string, { columns: number; data: number[]; ids: number[] | null }>;

export function layersFromJson(json: LayersJson): [string, Layer][] {
  return Object.entries(json).map(([name, { columns, data, ids }]) => [
    name,
    {
      rows: data.length / columns,
      columns,
      data: Float32Array.from(data),
      ...(ids && { rowByFeature: new Map(ids.map((id, row) => [id, row])) }),
    },
  ]);
}

export function layersToJson(layers: Layers): LayersJson {
  return Object.fromEntries(
    Array.from(layers, ([name, { columns, data, rowByFeature }]) => [
      name,
      { columns, data: Array.from(data), ids: rowByFeature ? [...rowByFeature.keys()] : null },
    ]),
  );
}
