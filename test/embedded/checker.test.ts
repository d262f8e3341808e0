import { readFileSync } from 'node:fs';
import type { ActionSpec, ArgumentReading, Engine, Reading } from 'tinystruct-typesafe';
import { createChecker } from '../../src/engines/local/checker/checker';
import { withSecondOpinion } from '../../src/engines/local/checker/second-opinion';
import { checkerGraphFor } from '../../src/engines/local/checker/weights';
import { createEmbeddedEngine } from '../../src/engines/local/embedded-engine';
import { loadEncoder } from '../../src/engines/local/encoder/load-encoder';
import { chooseRuntime } from '../../src/engines/local/encoder/runtime';
import { sigmoid } from '../../src/engines/local/network/matrix';
import { spanOf } from '../../src/text/span';
import { callOf, PROBES_FILE } from '../../training/checker/probes';
import { tinyModel } from '../encoder/tiny-model';
import { folderWith } from '../support/cli';
import { describeWithEncoder } from '../support/encoder';
import { startJevServer } from '../support/jev-server';
import { dispatcherFor } from '../support/scripted-engine';
import { BALLOONS } from './floor';
import { CALLER, registryOf } from './studio';

const SECOND_OPINION = { 'typesafe.second-opinion': true };

describeWithEncoder('the checker', () => {
  const installed = new Set(['web', chooseRuntime(undefined, console)] as const);

  test.each([...installed])(
    'agrees on the %s runtime with the model that was trained: if not, train it again (docs/embedded-engine.md)',
    async (runtime) => {
      const encoder = await loadEncoder({ runtime, tunedFor: checkerGraphFor });
      const checker = createChecker(encoder.tuned!);
      const gaps: number[] = [];
      for (const line of readFileSync(PROBES_FILE, 'utf8').trim().split('\n')) {
        const { trained, ...probe } = JSON.parse(line);
        gaps.push(Math.abs(sigmoid((await checker(callOf(probe))).right) - sigmoid(trained)));
      }
      await encoder.close();
      expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(0.03);
      expect(Math.max(...gaps)).toBeLessThan(0.3);
    },
  );

  test("doubts Jev's reading of a trap, with typesafe.second-opinion", async () => {
    const jev = await startJevServer({
      read: () => ({ action: 'cancel-flight', arguments: { flight: 118 } }),
    });
    const properties = { 'typesafe.endpoint': jev.endpoint, 'typesafe.api-key': 'key' };
    const alone = await dispatcherFor(registryOf(BALLOONS), { properties });
    const judged = await dispatcherFor(registryOf(BALLOONS), {
      properties: { ...properties, ...SECOND_OPINION },
    });
    try {
      const trap = 'cancel the return leg of flight 118';
      expect((await alone.interpret(trap)).decision).toBe('EXECUTE');
      expect((await judged.interpret(trap)).decision).toBe('REJECT');
      expect(await judged.interpret('cancel flight 118')).toMatchObject({
        decision: 'EXECUTE',
        model: 'jev-1.14.0',
      });
    } finally {
      await Promise.all([alone.close(), judged.close(), jev.close()]);
    }
  });

  describe('as a second opinion', () => {
    let local: Engine;
    beforeAll(async () => {
      local = createEmbeddedEngine({ encoder: await loadEncoder({ tunedFor: checkerGraphFor }) });
    });
    afterAll(() => local.close?.());

    const ACTIONS: ActionSpec[] = [
      ...BALLOONS,
      {
        name: 'close-tickets',
        description: 'Close support tickets.',
        arguments: [{ key: 'tickets', description: 'Their numbers.', type: 'integer', many: true }],
      },
      {
        name: 'refund-order',
        description: 'Refund some money for an order.',
        arguments: [
          { key: 'order', description: "The order's number.", type: 'integer' },
          { key: 'amount', description: 'How much to refund.', type: 'money' },
        ],
      },
    ];

    /** An engine that is sure of these words for each argument. */
    async function judge(
      input: string,
      action: string,
      words: Record<string, string | string[]>,
      engine = {},
    ) {
      const item = (text: string) => {
        const start = input.indexOf(text);
        return { span: spanOf(input, start, start + text.length), probability: 1 };
      };
      const toReading = (value: string | string[]): ArgumentReading =>
        Array.isArray(value) ? { kind: 'spans', items: value.map(item) } : { kind: 'span', ...item(value) };
      const reading: Reading = {
        model: 'sure',
        action,
        ranking: [{ action, probability: 1 }],
        gates: {},
        arguments: Object.fromEntries(Object.entries(words).map(([key, value]) => [key, toReading(value)])),
      };
      const sure = { name: 'sure', read: async () => reading, ...engine };
      const dispatcher = await dispatcherFor(registryOf(ACTIONS), { engine: withSecondOpinion(sure, local) });
      return dispatcher.interpret(input, CALLER);
    }

    test.each([
      ['close tickets 14, 27 and 31', 'close-tickets', { tickets: ['14', '27', '31'] }],
      ['refund €24.99 on order 48213', 'refund-order', { order: '48213', amount: '€24.99' }],
    ])('lets "%s" run', async (input, action, words) => {
      expect((await judge(input, action, words)).decision).toBe('EXECUTE');
    });

    test.each([
      ['a lost item', 'close tickets 14, 27 and 31', 'close-tickets', { tickets: ['14', '27'] }],
      ['another action', 'add a pilot to flight 9', 'cancel-flight', { flight: '9' }],
      ['a negation', "don't cancel flight 9", 'cancel-flight', { flight: '9' }],
    ])('stops a reading with %s', async (_fault, input, action, words) => {
      expect((await judge(input, action, words)).decision).toBe('REJECT');
    });

    test('names the words that the call does not honour', async () => {
      const { unhonoured } = await judge('clear the waitlist for Saturday', 'clear-waitlist', {});
      expect(JSON.stringify(unhonoured)).toContain('Saturday');
    });

    test('does not vouch for a sentence that it read in part', async () => {
      const input = `cancel flight 118 ${'! '.repeat(300)}`;
      expect((await judge(input, 'cancel-flight', { flight: '118' })).confidence).toBeLessThan(0.3);
    });

    test("leaves a chat model's calls held", async () => {
      const { decision } = await judge(
        'cancel flight 118',
        'cancel-flight',
        { flight: '118' },
        { uncalibrated: true },
      );
      expect(decision).toBe('CONFIRM');
    });
  });
});

test('a second opinion fails at start-up with an encoder that the checker was not trained from', async () => {
  const properties = {
    ...SECOND_OPINION,
    'typesafe.api-key': 'key',
    'typesafe.endpoint': 'http://127.0.0.1:9/v1/systemone',
    'typesafe.local.encoder': folderWith(tinyModel()),
  };
  await expect(dispatcherFor(registryOf(BALLOONS), { properties })).rejects.toMatchObject({
    code: 'ENCODER_UNAVAILABLE',
    message: expect.stringContaining('typesafe.second-opinion needs the default encoder'),
  });
});
