import { z } from 'zod';

import { SKUS } from './seed';

export const Sku = z.enum(SKUS).describe("The product's SKU.");

export const NewCustomer = z.object({
  name: z.string().trim().max(100).describe("The customer's name."),
  email: z.email().toLowerCase().describe("The customer's e-mail address."),
  newsletter: z.boolean().default(false).describe('Whether they get the newsletter.'),
});

export const Address = z.object({
  street: z.string().describe('The house number and street.'),
  city: z.string().describe('The town or city.'),
  postcode: z
    .string()
    .toUpperCase()
    .regex(/^[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}$/)
    .describe('The postcode.'),
});

export const Delivery = z.object({ address: Address.describe('Where to deliver.') });

export const NewOrder = Delivery.extend({
  customerId: z.int().describe("The customer's name or e-mail address."),
  lines: z
    .array(z.object({ sku: Sku, quantity: z.int().positive() }))
    .min(1)
    .refine((lines) => new Set(lines.map(({ sku }) => sku)).size === lines.length, 'A SKU is listed twice')
    .describe('What is ordered.'),
});

export const OrderFilter = z.object({
  status: z.enum(['pending', 'shipped', 'delivered', 'cancelled']).optional().describe("The orders' status."),
  customerId: z.int().optional().describe("The customer's name or e-mail address."),
  placed: z
    .object({ from: z.date().optional(), to: z.date().optional() })
    .optional()
    .describe('When they were placed.'),
});
