/** Whether a server, started as users start it, grows with the sentences that it has read. */
import { fillCaches, withServer } from './launcher';
import { type Figure, inLanes, median, rounded } from './measure';
import { LOCAL } from './runtimes';
import { sentence } from './sentences';
import { withStandIn } from './stand-in';

const SENTENCES = 100_000;
const SAMPLES = 20;

/** All three engines take up to an hour, so that is asked for. */
export async function* memory(isFull: boolean): AsyncGenerator<Figure> {
  yield* memoryOf('`lexical`', { 'typesafe.provider': 'lexical' });
  if (!isFull) return;
  yield* withStandIn((jev) => memoryOf('Jev', jev));
  yield* memoryOf(LOCAL.name, LOCAL.properties);
}

async function* memoryOf(engine: string, properties: object): AsyncGenerator<Figure> {
  fillCaches(properties);
  const samples: number[] = [];
  await withServer(properties, async ({ send, residentMegabytes }) => {
    let sent = 0;
    while (samples.length < SAMPLES) {
      await inLanes(SENTENCES / SAMPLES, () => send(sentence(sent++)));
      samples.push(residentMegabytes());
    }
  });
  const early = median(samples.slice(SAMPLES / 4, SAMPLES / 2));
  const late = median(samples.slice(-SAMPLES / 4));
  yield {
    work: `A server with ${engine}, the last quarter of ${rounded(SENTENCES)} sentences`,
    beside: 'The second quarter',
    ratio: late / early,
    of: 'the memory',
    detail: `${rounded(late)} MB, ${rounded(early)} MB`,
  };
}
