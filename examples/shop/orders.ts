import { Action, Argument, type Money } from 'tinystruct-typesafe';
import type { z } from 'zod';

import { findCustomers } from './customers';
import { conflict, db, notFound, transaction } from './database';
import { Delivery, NewOrder, OrderFilter } from './schemas';
import { SKUS } from './seed';

interface Order {
  id: number;
  status: string;
  currency: string;
  paidCents: number;
  refundedCents: number;
  address: string;
}

const ORDER = { key: 'order', description: "The order's number.", type: 'integer', min: 1 } as const;

export class Orders {
  @Action({
    name: 'list-orders',
    description: 'List orders, by status, by customer or by when they were placed.',
    effect: 'read',
    examples: [
      'show shipped orders',
      'orders for Luis Ortega from last month',
      'which orders were cancelled in May?',
    ],
    input: OrderFilter,
    fields: { customerId: { lookup: findCustomers }, placed: { type: 'date-range', prefer: 'past' } },
  })
  list({ status, customerId, placed }: z.infer<typeof OrderFilter>): object[] {
    return db().all(
      `SELECT id, customerId, status, placedAt FROM orders
       WHERE (?1 IS NULL OR status = ?1) AND (?2 IS NULL OR customerId = ?2)
         AND (?3 IS NULL OR placedAt >= ?3) AND (?4 IS NULL OR placedAt <= ?4)`,
      [
        status ?? null,
        customerId ?? null,
        placed?.from?.toISOString() ?? null,
        placed?.to?.toISOString() ?? null,
      ],
    );
  }

  @Action({
    name: 'show-order',
    description: 'Show one order with its items.',
    effect: 'read',
    examples: ['show order 7010', 'where is #7009?', 'what was in order 7018'],
  })
  get(@Argument(ORDER) id: number): object {
    const order = findOrder(id);
    const lines = db().all('SELECT sku, quantity, reshipped FROM lines WHERE orderId = ? ORDER BY rowid', id);
    return { ...order, address: JSON.parse(order.address) as unknown, lines };
  }

  @Action({
    name: 'place-order',
    description: 'Place a new order for a customer.',
    input: NewOrder,
    fields: { customerId: { lookup: findCustomers } },
  })
  place({ customerId, lines, address }: z.infer<typeof NewOrder>): object {
    return transaction(() => {
      const { lastInsertRowid: id } = db().run(
        'INSERT INTO orders (customerId, placedAt, paidCents, address) VALUES (?, ?, 0, ?)',
        [customerId, new Date().toISOString(), JSON.stringify(address)],
      );
      for (const { sku, quantity } of lines) {
        db().run('INSERT INTO lines (orderId, sku, quantity) VALUES (?, ?, ?)', [id, sku, quantity]);
        db().run(
          'UPDATE orders SET paidCents = paidCents + ? * (SELECT pence FROM products WHERE sku = ?) WHERE id = ?',
          [quantity, sku, id],
        );
      }
      return this.get(Number(id));
    });
  }

  @Action({
    name: 'cancel-orders',
    description: 'Cancel orders that have not been shipped.',
    effect: 'destructive',
    examples: ['cancel order 7010', 'call off #7009 and #7008', 'void orders 7003, 7005 and 7006'],
  })
  cancel(
    @Argument({ ...ORDER, key: 'orders', description: "The orders' numbers.", many: true }) ids: number[],
  ): object {
    return transaction(() => {
      for (const id of new Set(ids))
        db().run("UPDATE orders SET status = 'cancelled' WHERE id = ?", findPendingOrder(id).id);
      return { cancelled: ids };
    });
  }

  @Action({
    name: 'reship-items',
    description: 'Reship items of an order that were lost or broken.',
    examples: [
      'reship CUP-3320 on order 7020',
      'resend TEA-1117 and POT-2217 from #7017',
      'order 7018 needs POT-2218 sent again',
    ],
  })
  reship(
    @Argument(ORDER) id: number,
    @Argument({ key: 'skus', description: "The items' SKUs.", type: 'enum-list', values: SKUS })
    skus: string[],
  ): object {
    return transaction(() => {
      findOrder(id);
      for (const sku of skus) {
        const sql = 'UPDATE lines SET reshipped = reshipped + 1 WHERE orderId = ? AND sku = ?';
        if (db().run(sql, [id, sku]).changes === 0) notFound(`${sku} on order ${id}`);
      }
      return this.get(id);
    });
  }

  @Action({
    name: 'redirect-order',
    description: 'Redirect an order to another delivery address.',
    examples: [
      'send order 7010 to 4 Abbey Road, Bath, BA1 1LZ',
      'change the address on #7009 to 90 Dock Street, Hull HU1 3DZ',
    ],
    arguments: [ORDER],
    input: Delivery,
  })
  redirect(id: number, { address }: z.infer<typeof Delivery>): object {
    db().run('UPDATE orders SET address = ? WHERE id = ?', [
      JSON.stringify(address),
      findPendingOrder(id).id,
    ]);
    return this.get(id);
  }

  @Action({
    name: 'pause-order',
    description: 'Pause the packing of an order for some time.',
    examples: ['pause order 7010 for 20 minutes', 'hold #7009 for 2 hours'],
  })
  pause(
    @Argument(ORDER) id: number,
    @Argument({
      key: 'minutes',
      description: 'How long.',
      type: 'integer',
      unit: 'minutes',
      min: 1,
      max: 2880,
    })
    minutes: number,
  ): object {
    const until = new Date(Date.now() + minutes * 60_000).toISOString();
    db().run('UPDATE orders SET pausedUntil = ? WHERE id = ?', [until, findPendingOrder(id).id]);
    return this.get(id);
  }

  @Action({
    name: 'refund-order',
    description: 'Refund an amount of money on an order.',
    examples: ['refund £8 on order 7010', 'give 20 euros back on #7023', 'order 7018 gets a 4.50 refund'],
  })
  refund(
    @Argument(ORDER) id: number,
    @Argument({ key: 'amount', description: 'The total to refund.', type: 'money', currency: 'GBP' })
    { amount, currency }: Money,
  ): object {
    const order = findOrder(id);
    const cents = Math.round(amount * 100);
    if (currency !== order.currency) conflict(`Order ${id} was paid in ${order.currency}.`);
    if (cents <= 0 || order.refundedCents + cents > order.paidCents)
      conflict(
        `A refund on order ${id} must be above 0 and at most ${(order.paidCents - order.refundedCents) / 100}.`,
      );
    db().run('UPDATE orders SET refundedCents = refundedCents + ? WHERE id = ?', [cents, id]);
    return this.get(id);
  }
}

function findOrder(id: number): Order {
  return (db().get('SELECT * FROM orders WHERE id = ?', id) as Order | null) ?? notFound(`order ${id}`);
}

function findPendingOrder(id: number): Order {
  const order = findOrder(id);
  return order.status === 'pending' ? order : conflict(`Order ${id} is already ${order.status}.`);
}
