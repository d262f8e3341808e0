import { Action, Argument } from 'tinystruct-typesafe';

import { named, remove, withRecords } from './records';

const NAME = { key: 'name', description: "The customer's name.", maxLength: 100 } as const;

export class Crm {
  @Action({
    name: 'create-customer',
    description: 'Add a new customer or client to the CRM.',
    examples: [
      'new customer Northwind Traders',
      'register Priya Nair as a client',
      'create a customer record for Marco',
    ],
  })
  createCustomer(@Argument(NAME) name: string): object {
    return withRecords(({ customers }) => {
      const created = !customers.some(named(name));
      if (created) customers.push({ name });
      return { action: 'create-customer', name, created };
    });
  }

  @Action({
    name: 'update-customer',
    description: "Change a customer's email address.",
    examples: [
      "change Priya's email to priya@example.org",
      'Northwind has a new address: orders@example.net',
      'update the email of customer Marco to marco@example.com',
    ],
  })
  updateCustomer(
    @Argument(NAME) name: string,
    @Argument({ key: 'email', description: 'The new email address.', format: 'email' }) email: string,
  ): object {
    return withRecords(({ customers }) => {
      const customer = customers.find(named(name));
      if (customer) customer.email = email;
      return { action: 'update-customer', name, email, found: customer !== undefined };
    });
  }

  @Action({
    name: 'delete-customer',
    description: 'Delete a customer or client from the CRM for good.',
    examples: [
      'remove the customer Northwind Traders',
      'delete Priya from the CRM',
      "erase the client Marco's record",
    ],
  })
  deleteCustomer(@Argument(NAME) name: string): object {
    return withRecords(({ customers }) => ({
      action: 'delete-customer',
      name,
      deleted: remove(customers, name),
    }));
  }
}
