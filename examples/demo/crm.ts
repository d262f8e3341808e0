import { Action, Argument } from 'tinystruct-typesafe';

import { conflict, type Customer, named, notFound, withRecords } from './records';

const NAME = { key: 'name', description: "The customer's name.", maxLength: 100 } as const;

export class Crm {
  @Action({
    name: 'create-customer',
    description: 'Add a new customer or client to the CRM.',
    examples: [
      'new customer Lakeside Bakery',
      'register Ines Duarte as a client',
      'create a customer record for Tomas',
    ],
  })
  createCustomer(@Argument(NAME) name: string): object {
    return withRecords(({ customers }) => {
      if (customers.some(named(name))) conflict(`There is already a customer named ${name}.`);
      customers.push({ name });
      return { action: 'create-customer', name, created: true };
    });
  }

  @Action({
    name: 'update-customer',
    description: "Change a customer's email address.",
    examples: [
      "change Priya's email to priya@example.org",
      'set the address of Northwind to orders@example.net',
      'update the email of customer Marco to marco@example.com',
    ],
  })
  updateCustomer(
    @Argument(NAME) name: string,
    @Argument({ key: 'email', description: 'The new email address.', format: 'email' }) email: string,
  ): object {
    return withRecords(({ customers }) => {
      const customer = findCustomer(customers, name);
      if (customer.email === email) conflict(`${customer.name}'s address is already ${email}.`);
      customer.email = email;
      return { action: 'update-customer', ...customer };
    });
  }

  @Action({
    name: 'delete-customer',
    description: 'Delete a customer or client from the CRM for good.',
    examples: [
      'remove the customer Northwind',
      'delete Priya from the CRM',
      "erase the client Marco's record",
    ],
    effect: 'destructive',
  })
  deleteCustomer(@Argument(NAME) name: string): object {
    return withRecords(({ customers }) => {
      const customer = findCustomer(customers, name);
      customers.splice(customers.indexOf(customer), 1);
      return { action: 'delete-customer', name: customer.name, deleted: true };
    });
  }
}

function findCustomer(customers: readonly Customer[], name: string): Customer {
  return customers.find(named(name)) ?? notFound(`customer named ${name}`);
}
