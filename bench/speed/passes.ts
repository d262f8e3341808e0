import { once } from 'node:events';
import { join } from 'node:path';

import type { Dispatcher } from 'tinystruct-typesafe';

import { dispatcherOver, dispatchInFull, registryOf } from './dispatchers';
import { type Figure, rounded, sideBySide, timed } from './measure';
import { localEngines } from './runtimes';
import { sentence } from './sentences';

const CALLS = 5;
const REPLY_WITHIN_MS = 60_000;

export async function* passes(): AsyncGenerator<Figure> {
  for (const { name, properties } of localEngines()) {
    const dispatcher = await openRecorded(properties);
    const counts: number[] = [];
    const dispatch = timed((turn) => dispatchInFull(dispatcher, sentence(turn)), CALLS);
    const bare = async (): Promise<number> => {
      const { count, ms } = await repeatPasses();
      counts.push(count / CALLS);
      return ms / CALLS;
    };
    const { ratio, detail } = await sideBySide(dispatch, bare, 31, 30).finally(() => dispatcher.close());
    yield {
      work: `A warm ${name} dispatch`,
      beside: 'The bare model passes that it needs',
      ratio,
      detail: `${detail}; passes: ${rounded(counts.at(-1) ?? NaN)}`,
    };
  }
}

/** A thread takes its preloads from the environment that it starts in. */
function openRecorded(properties: Readonly<Record<string, string>>): Promise<Dispatcher> {
  const { NODE_OPTIONS = '' } = process.env;
  process.env.NODE_OPTIONS = `--require ${JSON.stringify(join(__dirname, 'record-passes.js'))}`;
  return dispatcherOver(registryOf(), { properties }).finally(
    () => (process.env.NODE_OPTIONS = NODE_OPTIONS),
  );
}

async function repeatPasses(): Promise<{ count: number; ms: number }> {
  const channel = new BroadcastChannel('passes');
  try {
    channel.postMessage('repeat');
    const reply = await once(channel, 'message', { signal: AbortSignal.timeout(REPLY_WITHIN_MS) });
    return (reply[0] as { data: { count: number; ms: number } }).data;
  } finally {
    channel.close();
  }
}
