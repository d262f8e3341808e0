/** Ten times the input, the actions, the held calls and the conversations. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { Dispatcher } from 'tinystruct-typesafe';

import { dispatcherOver, registryOf } from './dispatchers';
import { type Figure, inLanes, type Side, sideBySide, timed } from './measure';
import { LOCAL } from './runtimes';
import { sentence } from './sentences';
import { withStandIn } from './stand-in';

const ROUNDS = 11;
const LEXICAL = { 'typesafe.provider': 'lexical' };
const CLERK = { principal: 'bench' };

export const input = (): AsyncIterable<Figure> =>
  forEachEngine(async (engine, open) => {
    const dispatcher = await open();
    const ofLength = (length: number): Side => timed(() => dispatcher.dispatch(longInput(length)));
    const compared = await sideBySide(ofLength(2000), ofLength(200), ROUNDS);
    return { work: `2,000 characters with ${engine}`, beside: '200', ...compared };
  });

export const actions = (): AsyncIterable<Figure> =>
  forEachEngine(async (engine, open) => {
    // The stand-in remembers its replies to these few.
    const among = (dispatcher: Dispatcher): Side =>
      timed((turn) => dispatcher.dispatch(sentence(turn % 5)), 5);
    const compared = await sideBySide(among(await open(1000)), among(await open(100)), ROUNDS);
    return { work: `1,000 actions with ${engine}`, beside: '100', ...compared };
  });

export const heldCalls = (): AsyncIterable<Figure> =>
  forEachStore('Hold, list and confirm among', 'held calls', hold, async (dispatcher) => {
    const pendingId = await hold(dispatcher);
    await dispatcher.pending(CLERK);
    await dispatcher.confirm(pendingId, CLERK);
  });

export const conversations = (): AsyncIterable<Figure> =>
  forEachStore('Two turns among', 'conversations', ask, async (dispatcher) => {
    await ask(dispatcher, 0);
    await dispatcher.converse('chat 0', 'cancel', { principal: 'clerk 0' });
  });

function forEachEngine(
  measure: (engine: string, open: (size?: number) => Promise<Dispatcher>) => Promise<Figure>,
): AsyncIterable<Figure> {
  return withStandIn(async function* (jev) {
    const engines = [LOCAL, { name: '`lexical`', properties: LEXICAL }, { name: 'Jev', properties: jev }];
    for (const { name, properties } of engines) {
      const opened: Dispatcher[] = [];
      const open = async (size?: number): Promise<Dispatcher> => {
        const dispatcher = await dispatcherOver(registryOf(size), { properties });
        opened.push(dispatcher);
        return dispatcher;
      };
      yield await measure(name, open).finally(() => Promise.all(opened.map((one) => one.close())));
    }
  });
}

async function* forEachStore(
  work: string,
  records: string,
  add: (dispatcher: Dispatcher, turn: number) => Promise<unknown>,
  use: (dispatcher: Dispatcher) => Promise<void>,
): AsyncGenerator<Figure> {
  for (const repository of ['memory', 'file']) {
    const folder = mkdtempSync(join(tmpdir(), 'bench-'));
    const opened: Dispatcher[] = [];
    const among = async (count: number): Promise<Side> => {
      const properties = {
        ...LEXICAL,
        'typesafe.confirmation.service': 'workflow',
        'typesafe.workflow.repository': repository,
        'typesafe.workflow.snapshot-dir': join(folder, String(count)),
        'typesafe.workflow.max-pending-per-principal': 0,
      };
      const dispatcher = await dispatcherOver(registryOf(), { properties });
      opened.push(dispatcher);
      await inLanes(count, (turn) => add(dispatcher, turn + 1));
      return timed(() => use(dispatcher), 3);
    };
    try {
      yield {
        work: `${work} 1,000 ${records}, \`${repository}\` store`,
        beside: '100',
        ...(await sideBySide(await among(1000), await among(100), ROUNDS)),
      };
    } finally {
      for (const dispatcher of opened) await dispatcher.close();
      rmSync(folder, { recursive: true });
    }
  }
}

/** A request, and then talk with names and numbers, any of which could be an argument. */
function longInput(length: number): string {
  let text = sentence(0);
  for (let room = 1; text.length < length; room++) text += `, as Maria from room ${room} said at lunch`;
  return text.slice(0, length);
}

async function hold(dispatcher: Dispatcher): Promise<string> {
  const result = await dispatcher.call('close-ticket', { ticketId: 42 }, { ...CLERK, hold: true });
  if (result.status !== 'NEEDS_CONFIRMATION') throw new Error(`The call gave ${JSON.stringify(result)}.`);
  return result.pendingId;
}

async function ask(dispatcher: Dispatcher, turn: number): Promise<void> {
  const reply = await dispatcher.converse(`chat ${turn}`, 'close the ticket', { principal: `clerk ${turn}` });
  if (reply.status !== 'NEEDS_INPUT') throw new Error(`The request gave ${JSON.stringify(reply)}.`);
}
