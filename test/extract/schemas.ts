export const text = { type: 'string' };
export const integer = { type: 'integer' };
export const number = { type: 'number' };
export const flag = { type: 'boolean' };
export const listOf = (items: object) => ({ type: 'array', items });
export const oneOf = (...values: unknown[]) => ({ enum: values });

/** A closed object. A key that ends in `?` is optional. */
export function object(members: Record<string, object>) {
  return {
    type: 'object',
    properties: Object.fromEntries(
      Object.entries(members).map(([key, schema]) => [key.replace('?', ''), schema]),
    ),
    required: Object.keys(members).filter((key) => !key.endsWith('?')),
    additionalProperties: false,
  };
}

export const booking = object({ room: text, seats: integer });
export const loft = { room: 'Loft', seats: 4 };
export const LOFT = JSON.stringify(loft);
