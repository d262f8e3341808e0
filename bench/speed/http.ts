import type { Figure } from './figure';
import { sentence } from './sentences';
import { CONNECTIONS, post, type Server, withDispatcherServer, withServer } from './server';
import { median } from './side-by-side';
import { withStandIn } from './stand-in';

const ROUNDS = 7;
const ROUND_SECONDS = 2;

const BARE_SERVER = `
const server = require('node:http').createServer((request, response) => {
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ status: 'EXECUTED' }));
});
server.listen(0, '127.0.0.1', () => console.log('{"url":"http://127.0.0.1:%d"}', server.address().port));`;

export function http(): AsyncIterable<Figure> {
  return withStandIn(async function* ({ properties }) {
    yield await withDispatcherServer(properties, (ours) =>
      withServer(['-e', BARE_SERVER], (bare) => throughput(ours, bare)),
    );
  });
}

/** The median ratio over rounds in which the two take turns, after one that warms them up. */
async function throughput(ours: Server, bare: Server): Promise<Figure> {
  const rounds: [number, number][] = [];
  for (let round = 0; round <= ROUNDS; round++) rounds.push([await perSecond(ours), await perSecond(bare)]);
  const counted = rounds.slice(1);
  const shown = (side: 0 | 1): string => `${median(counted.map((round) => round[side])).toFixed(0)} a second`;
  return {
    work: `\`POST /semantic\`, cached answer, ${CONNECTIONS} connections`,
    beside: 'a bare node:http JSON reply',
    value: median(counted.map(([first, second]) => first / second)),
    unit: '×',
    target: { atLeast: 0.4 },
    detail: `${shown(0)}, ${shown(1)}`,
  };
}

async function perSecond(server: Server): Promise<number> {
  const body = JSON.stringify({ input: sentence(0) });
  const { requests, duration } = await post(server, { duration: ROUND_SECONDS, body }, [200]);
  return requests.total / duration;
}
