import { fillCaches, withServer } from './launcher';
import { type Figure, inLanes, type Side, sideBySide } from './measure';
import { LOCAL } from './runtimes';
import { sentence } from './sentences';

const CONNECTIONS = 32;

export async function* throughput(): AsyncGenerator<Figure> {
  fillCaches(LOCAL.properties);
  const { ratio, detail } = await withServer(LOCAL.properties, ({ send }) => {
    let sent = 0;
    const from =
      (connections: number, count: number): Side =>
      async () => {
        const start = performance.now();
        await inLanes(count, () => send(sentence(sent++)), connections);
        return (performance.now() - start) / count;
      };
    return sideBySide(from(CONNECTIONS, 3 * CONNECTIONS), from(1, 30), 5, 3);
  });
  yield {
    work: `Distinct sentences to ${LOCAL.name} from ${CONNECTIONS} connections`,
    beside: 'One at a time',
    ratio: 1 / ratio,
    of: 'the throughput',
    detail: `${detail} a sentence`,
  };
}
