import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { Dispatcher } from 'tinystruct-typesafe';

import { dispatcherOver, registryOf } from './dispatchers';
import { sentence } from './sentences';
import { type Figure, sideBySide } from './side-by-side';
import { withStandIn } from './stand-in';

const PLAN = { rounds: 21, calls: 3 };
const CALLER = { principal: 'bench', hold: true };

export function scaling(): AsyncIterable<Figure> {
  return withStandIn(async function* (jev) {
    yield* withEngine('Jev', jev);
    yield* withEngine('`lexical`', { 'typesafe.provider': 'lexical' });
    yield* withEngine('`local`', { 'typesafe.provider': 'local' });
    yield* withPendingCalls('memory');
    yield* withPendingCalls('file');
  });
}

async function* withEngine(engine: string, properties: Record<string, string>): AsyncGenerator<Figure> {
  const open = (size?: number): Promise<Dispatcher> => dispatcherOver(registryOf(size), { properties });
  const [demo, hundred, thousand] = [await open(), await open(100), await open(1000)];
  yield {
    work: `${engine}, 2,000 characters`,
    beside: '200',
    ...(await sideBySide(
      () => demo.dispatch(longInput(2000)),
      () => demo.dispatch(longInput(200)),
      { ...PLAN, calls: 1 },
    )),
  };
  yield {
    work: `${engine}, 1,000 actions`,
    beside: '100',
    ...(await sideBySide(
      (turn) => thousand.dispatch(sentence(turn % 5)),
      (turn) => hundred.dispatch(sentence(turn % 5)),
      { ...PLAN, calls: 5 },
    )),
  };
  await Promise.all([demo.close(), hundred.close(), thousand.close()]);
}

/** A request, and then talk with names and numbers, any of which could be an argument. */
function longInput(length: number): string {
  let input = sentence(0);
  for (let room = 1; input.length < length; room++) input += `, as Maria from room ${room} said at lunch`;
  return input.slice(0, length);
}

async function* withPendingCalls(repository: string): AsyncGenerator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const holding = async (count: number): Promise<Dispatcher> => {
    const properties = {
      'typesafe.provider': 'lexical',
      'typesafe.confirmation.service': 'workflow',
      'typesafe.workflow.repository': repository,
      'typesafe.workflow.snapshot-dir': join(folder, String(count)),
      'typesafe.workflow.max-pending-per-principal': 2000,
    };
    const dispatcher = await dispatcherOver(registryOf(), { properties });
    for (let held = 0; held < count; held++) await hold(dispatcher);
    return dispatcher;
  };
  const holdListAndConfirm = (dispatcher: Dispatcher) => async (): Promise<void> => {
    const pendingId = await hold(dispatcher);
    await dispatcher.pending(CALLER);
    await dispatcher.confirm(pendingId, { principal: CALLER.principal });
  };
  try {
    const [hundred, thousand] = [await holding(100), await holding(1000)];
    yield {
      work: `Hold, list and confirm, 1,000 pending calls in the \`${repository}\` store`,
      beside: '100',
      ...(await sideBySide(holdListAndConfirm(thousand), holdListAndConfirm(hundred), PLAN)),
    };
    await Promise.all([hundred.close(), thousand.close()]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function hold(dispatcher: Dispatcher): Promise<string> {
  const result = await dispatcher.call('close-ticket', { ticketId: 42 }, CALLER);
  if (result.status !== 'NEEDS_CONFIRMATION') throw new Error(`The call gave ${JSON.stringify(result)}.`);
  return result.pendingId;
}
