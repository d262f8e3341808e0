import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Calibration } from './calibration';

/** It holds only what training changed, and takes the rest from the encoder's file as it loads. */
export const CHECKER_GRAPH = join(__dirname, '../weights/checker.onnx.gz');
export const CHECKER_FACTS = join(__dirname, '../weights/checker.json');

export interface CheckerFacts {
  /** The fingerprint of the encoder that it was trained from. */
  readonly encoder: string;
  readonly calibration: Calibration;
}

export function readCheckerFacts(): CheckerFacts {
  return JSON.parse(readFileSync(CHECKER_FACTS, 'utf8')) as CheckerFacts;
}

export function readCheckerGraph(): Uint8Array {
  return gunzipSync(readFileSync(CHECKER_GRAPH));
}

/** There is none for an encoder that it was not trained from. */
export function checkerGraphFor(fingerprint: string): Uint8Array | undefined {
  return readCheckerFacts().encoder === fingerprint ? readCheckerGraph() : undefined;
}
