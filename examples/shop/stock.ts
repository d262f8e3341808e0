import { Action, Argument } from 'tinystruct-typesafe';

import { db, notFound } from './database';
import { SKUS } from './seed';

const SKU = { key: 'sku', description: "The product's SKU.", type: 'enum', values: SKUS } as const;

export class Stock {
  @Action({
    name: 'show-stock',
    description: 'Show how many of a product are in stock.',
    effect: 'read',
    examples: ['how many CUP-3340 are left?', 'stock level of TIN-4402', 'is JUG-5519 in stock'],
  })
  get(@Argument(SKU) sku: string): object {
    return db().get('SELECT sku, stock FROM products WHERE sku = ?', sku) ?? notFound(`product ${sku}`);
  }

  @Action({
    name: 'restock',
    description: 'Add delivered units of a product to the stock.',
    examples: ['restock 24 of CUP-3340', 'add 100 TIN-4402 to stock', 'book in JUG-5519 x12'],
  })
  restock(
    @Argument(SKU) sku: string,
    @Argument({ key: 'quantity', description: 'How many units to add.', type: 'integer', min: 1 })
    quantity: number,
  ): object {
    db().run('UPDATE products SET stock = stock + ? WHERE sku = ?', [quantity, sku]);
    return this.get(sku);
  }
}
