import { largest, rowOf, zeros } from './matrix';
import type { Layer, Layers } from './network';

export interface Weights {
  /** The fingerprint of the encoder that they were fitted for. */
  readonly encoder?: string | undefined;
  /** The fingerprint of the features that they were fitted on, which a test compares with today's. */
  readonly features?: string | undefined;
  readonly layers: Layers;
}

interface Header extends Omit<Weights, 'layers'> {
  layers: { name: string; rows: number; columns: number; embeds: boolean }[];
}

const MAX_BYTE = 127;

/**
 * A line of JSON lists the layers. Then each row has its feature's id (in embeddings only), a scale,
 * and a signed byte for each weight. Numbers are little-endian.
 */
export function encodeWeights({ layers, ...fingerprints }: Weights): Buffer {
  const header: Header = { ...fingerprints, layers: [] };
  const chunks: Buffer[] = [];
  for (const [name, layer] of layers) {
    const ids = layer.rowByFeature && [...layer.rowByFeature.keys()];
    header.layers.push({ name, rows: layer.rows, columns: layer.columns, embeds: ids !== undefined });
    for (let row = 0; row < layer.rows; row++) {
      const weights = rowOf(layer, row);
      const scale = largest(weights.map(Math.abs)) / MAX_BYTE || 1;
      const prefix = Buffer.alloc(8);
      prefix.writeInt32LE(ids?.[row] ?? 0);
      prefix.writeFloatLE(scale, 4);
      const bytes = Int8Array.from(weights, (weight) => Math.round(weight / scale));
      chunks.push(prefix.subarray(ids ? 0 : 4), Buffer.from(bytes.buffer));
    }
  }
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...chunks]);
}

export function decodeWeights(file: Buffer): Weights {
  let offset = file.indexOf('\n') + 1;
  const header = JSON.parse(file.toString('utf8', 0, offset)) as Header;
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const layers = new Map<string, Layer>();
  for (const { name, rows, columns, embeds } of header.layers) {
    const layer = zeros(rows, columns);
    const rowByFeature = new Map<number, number>();
    for (let row = 0; row < rows; row++) {
      if (embeds) {
        rowByFeature.set(view.getInt32(offset, true), row);
        offset += 4;
      }
      const scale = view.getFloat32(offset, true);
      offset += 4;
      for (let index = row * columns; index < (row + 1) * columns; index++) {
        layer.data[index] = scale * view.getInt8(offset++);
      }
    }
    layers.set(name, embeds ? { ...layer, rowByFeature } : layer);
  }
  return { ...header, layers };
}
