// Compiled by inferred-types.test.ts, and never run.
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { decodeReply, extract, extractStream, langChainTransport } from 'tinystruct-typesafe/extract';
import { z } from 'zod';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [never]): void;
};
declare const model: BaseChatModel;
const transport = langChainTransport(model);

export async function check() {
  class Desk {
    seats!: number;
  }
  typeOf(await extract(Desk, '', { transport })).is<Desk>();

  const zod = z.object({ day: z.string().transform((day) => new Date(day)), tags: z.array(z.string()) });
  typeOf(await extract(zod, '', { transport })).is<{ day: Date; tags: string[] }>();
  for await (const preview of extractStream(zod, '', { transport }))
    typeOf(preview).is<{ day?: Date | string; tags?: string[] }>();

  const decoded = await decodeReply(
    {
      type: 'object',
      properties: {
        state: { enum: ['open', 'shut'] },
        sizes: { type: 'array', items: { type: ['integer', 'null'] } },
        stock: { type: 'object', additionalProperties: { anyOf: [{ type: 'boolean' }, { const: 0 }] } },
      },
      required: ['state', 'sizes'],
    },
    '',
    { validators: [({ sizes }) => (sizes.length > 0 ? undefined : 'is empty')] },
  );
  // @ts-expect-error There is no value until `ok` has been checked.
  typeOf(decoded.value);
  if (!decoded.ok) return;
  typeOf(decoded.value).is<{
    state: 'open' | 'shut';
    sizes: (number | null)[];
    stock?: Record<string, boolean | 0>;
  }>();
  // @ts-expect-error A wrong type is noticed.
  typeOf(decoded.value.state).is<string>();
}
