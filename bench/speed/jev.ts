import { TypeSafeClient } from '@typesafe-ai/sdk';
import { MockTypesafeClient } from 'tinystruct-typesafe/testing';

import { dispatcherOver, dispatchInFull, registryOf } from './dispatchers';
import type { Figure } from './figure';
import { sentence } from './sentences';
import { sideBySide } from './side-by-side';
import { type StandIn, withStandIn } from './stand-in';

const SENTENCES = 100;

type SdkRequest = Parameters<TypeSafeClient['systemOne']>[0];

export function jev(): AsyncIterable<Figure> {
  return withStandIn(besideSdk);
}

async function* besideSdk({ origin, properties }: StandIn): AsyncGenerator<Figure> {
  const inputs = Array.from({ length: SENTENCES }, (_, number) => sentence(number));
  const requests = await requestsFor(inputs);
  const dispatcher = await dispatcherOver(registryOf(), { properties });
  const sdk = new TypeSafeClient({ apiKey: 'stand-in', baseURL: origin });
  yield {
    work: 'A whole dispatch through Jev',
    beside: 'the official SDK only sending that request',
    target: { atMost: 1 },
    ...(await sideBySide(
      (turn) => dispatchInFull(dispatcher, inputs[turn % SENTENCES] as string),
      (turn) => sdk.systemOne(requests[turn % SENTENCES] as SdkRequest),
      { rounds: 61, calls: 50 },
    )),
  };
  await dispatcher.close();
}

/** What the engine sends for each sentence, as plain objects such as the SDK's user would write. */
async function requestsFor(inputs: readonly string[]): Promise<SdkRequest[]> {
  const client = new MockTypesafeClient({ action: null });
  const dispatcher = await dispatcherOver(registryOf(), { client });
  for (const input of inputs) await dispatcher.interpret(input);
  await dispatcher.close();
  return JSON.parse(JSON.stringify(client.requests)) as SdkRequest[];
}
