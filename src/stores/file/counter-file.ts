import { randomUUID } from 'node:crypto';

import { DispatcherError } from '../../errors';
import { addTo } from '../store';
import { type Content, createCell, readCell, swapCell } from './cell';

const FORMAT_VERSION = 1;
/** Every failed attempt is another process's success, unless the folder has lost its head. */
const MAX_ATTEMPTS = 500;

export async function readCounterFile(cell: string): Promise<Map<string, number>> {
  return totalsIn(cell, await readCell(cell));
}

export async function addToCounterFile(cell: string, counts: ReadonlyMap<string, number>): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const current = await readCell(cell);
    const totals = totalsIn(cell, current);
    addTo(totals, counts);
    const text = JSON.stringify({ version: FORMAT_VERSION, counts: Object.fromEntries(totals) });
    const next = { revision: randomUUID(), text };
    if (await (current ? swapCell(cell, current.revision, next) : createCell(cell, next))) return;
  }
  throw unreadable(cell);
}

function totalsIn(cell: string, content: Content | undefined): Map<string, number> {
  if (!content) return new Map();
  try {
    const { version, counts } = JSON.parse(content.text) as {
      version: unknown;
      counts: Record<string, number>;
    };
    const isValid = version === FORMAT_VERSION && Object.values(counts).every(Number.isInteger);
    if (isValid) return new Map(Object.entries(counts));
  } catch {
    // Reported below, like any other content that is not understood.
  }
  throw unreadable(cell);
}

function unreadable(cell: string): DispatcherError {
  return new DispatcherError(
    'RECORD_UNREADABLE',
    `The counters in ${cell} are damaged or in a newer format. Upgrade, or delete that folder to count from zero.`,
  );
}
