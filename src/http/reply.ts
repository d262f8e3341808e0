import type { ServerResponse } from 'node:http';

import type { RejectionCode, Result } from '../dispatch/results';
import type { Reply } from './route';

const REJECTED: Partial<Record<RejectionCode, number>> = { FORBIDDEN: 403, INPUT_TOO_LONG: 413 };

export function statusOf(result: Result): number {
  if (result.status === 'REJECTED') return REJECTED[result.code] ?? 422;
  return result.status === 'EXECUTED' ? 200 : 202;
}

export function resultReply(result: Result): Reply {
  return { status: statusOf(result), json: result };
}

export function send(response: ServerResponse, reply: Reply): void {
  const body = 'json' in reply ? JSON.stringify(reply.json) : reply.body;
  response.writeHead(reply.status ?? 200, {
    'content-type': 'json' in reply ? 'application/json; charset=utf-8' : 'text/plain; charset=utf-8',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...reply.headers,
  });
  response.end(body);
}
