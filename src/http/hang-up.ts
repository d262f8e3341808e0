/** Nothing is started for a caller who has gone, so their going must be noticed in time. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';

/** The unanswered requests on each connection. Only the first one's response hears that it has closed. */
const unanswered = new WeakMap<Socket, Set<AbortController>>();

export function hangUpSignal({ socket }: IncomingMessage, response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  // A test's injected request has no connection.
  if (!(socket instanceof Socket)) return controller.signal;
  if (!socket.writable) controller.abort();
  const requests = unanswered.get(socket) ?? watch(socket);
  requests.add(controller);
  response.once('finish', () => requests.delete(controller));
  return controller.signal;
}

function watch(socket: Socket): Set<AbortController> {
  const requests = new Set<AbortController>();
  const abort = (): void => requests.forEach((controller) => controller.abort());
  unanswered.set(socket.once('end', abort).once('close', abort), requests);
  return requests;
}

/**
 * Lets requests go on one at a time, each after Node has looked at its sockets again. A busy process would
 * otherwise work through a backlog of requests without reading the hang-ups that wait behind them.
 */
export function createTurns(): () => Promise<void> {
  let last = Promise.resolve();
  // The first wait may end in this same round of the event loop.
  return () => (last = last.then(() => setImmediate()).then(() => setImmediate()));
}
