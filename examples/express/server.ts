/**
 * The dispatcher inside an Express application, under /ops.
 *
 *     node bin/run-ts.js examples/express/server.ts
 *     curl localhost:3000/ops/semantic -H 'X-Staff: maria' --json '{"input": "refund order 1002"}'
 */
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

import express from 'express';
import { Action, ActionRegistry, Argument, createDispatcher, currentCall } from 'tinystruct-typesafe';
import { createHttpHandler } from 'tinystruct-typesafe/http';

interface Order {
  readonly id: number;
  refundedBy?: string;
}

class Orders {
  readonly #orders: Order[] = [{ id: 1001 }, { id: 1002 }];

  @Action({ name: 'list-orders', description: 'List the orders.', effect: 'read' })
  list(): Order[] {
    return this.#orders;
  }

  @Action({ name: 'refund-order', description: 'Refund an order.', effect: 'destructive' })
  refund(@Argument({ key: 'id', description: "The order's number.", type: 'integer' }) id: number): Order {
    const order = this.#orders.find((candidate) => candidate.id === id);
    // `expose` lets the caller see the message, as it does elsewhere in Express.
    if (!order) throw Object.assign(new Error('There is no such order.'), { status: 404, expose: true });
    order.refundedBy = currentCall()?.principal;
    return order;
  }
}

const STAFF = new Map([
  ['maria', { id: 'maria', mayRefund: true }],
  ['sam', { id: 'sam', mayRefund: false }],
]);

async function main(): Promise<void> {
  const dispatcher = await createDispatcher({
    registry: new ActionRegistry().register(new Orders()),
    configFile: [join(__dirname, 'application.properties'), ...process.argv.slice(2)],
    authorize: ({ effect, caller }) => {
      const user = caller.context?.user as { mayRefund: boolean } | undefined;
      return user !== undefined && (effect === 'read' || user.mayRefund);
    },
  });

  const app = express();
  // This stands in for your sign-in, such as Passport, and proves nothing: anyone can send the header.
  app.use((request, _response, next) => {
    Object.assign(request, { user: STAFF.get(request.get('x-staff') ?? '') });
    next();
  });
  app.use('/ops', createHttpHandler(dispatcher));

  const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
    if (error) throw error;
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/ops`);
  });
  process.once('SIGTERM', () => server.close(() => void dispatcher.close()));
}

void main();
