/** A loopback stand-in for Jev. It has a process of its own, so that its work is not counted as a client's. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { LRUCache } from 'lru-cache';
import type { SystemOneRequest } from 'tinystruct-typesafe';

import { scriptedAnswers } from '../../src/testing/scripted-answers';
import { meaningOf } from './sentences';

/** The settings that select it. */
export type StandIn = Readonly<Record<string, string>>;

export async function* withStandIn<T>(measure: (jev: StandIn) => AsyncIterable<T>): AsyncGenerator<T> {
  const child = fork(join(__dirname, '../../bin/run-ts.js'), [__filename]);
  try {
    const [origin] = (await once(child, 'message')) as [string];
    const properties = {
      'typesafe.provider': 'jev',
      'typesafe.endpoint': `${origin}/v1/systemone`,
      'typesafe.api-key': 'stand-in',
    };
    yield* measure(properties);
  } finally {
    child.disconnect();
  }
}

/** Replies are remembered, because a slow server would bring every ratio close to 1. */
function serve(): void {
  const replies = new LRUCache<string, string>({ max: 1000, memoMethod: replyTo });
  const server = createServer((request, response) => {
    response.setHeader('content-type', 'application/json');
    void text(request).then((body) => response.end(replies.memo(body)));
  });
  server.listen(0, '127.0.0.1', () => {
    process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
  process.on('disconnect', () => process.exit());
}

function replyTo(body: string): string {
  const request = JSON.parse(body) as SystemOneRequest;
  const answers = scriptedAnswers(request, meaningOf(request.state));
  return JSON.stringify({ model: 'jev-1.13.0', answers, usage: { input_tokens: 1, output_tokens: 1 } });
}

if (process.argv[1] === __filename) serve();
