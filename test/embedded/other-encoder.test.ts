import { createEmbeddedEngine } from '../../src/engines/local/embedded-engine';
import type { Encoder } from '../../src/engines/local/encoder/encoder';
import { dispatcherFor } from '../support/scripted-engine';
import { registryOf, STUDIO } from './studio';

/** A stand-in that knows one thing: whether a text is about a topic. */
function encoderFor(topic: RegExp): Encoder {
  const vectorOf = (text: string) => Float32Array.from(topic.test(text) ? [1, 0] : [0, 1]);
  return {
    id: 'other',
    fingerprint: 'other',
    dimensions: 2,
    encode: async (text) => ({
      sentence: vectorOf(text),
      tokens: [{ start: 0, end: text.length, vector: vectorOf(text), unknown: false }],
      truncated: false,
    }),
    encodeDescriptions: async (texts) => texts.map(vectorOf),
    close: async () => {},
  };
}

const studioWith = (encoder: Encoder) =>
  dispatcherFor(registryOf(STUDIO), { engine: createEmbeddedEngine({ encoder }) });

describe('an encoder that no weights were fitted for', () => {
  test('ranks the actions, but what it alone believes does not run', async () => {
    const dispatcher = await studioWith(encoderFor(/balance|saldo/));
    expect(await dispatcher.interpret('saldo')).toMatchObject({
      action: 'get-balance',
      decision: 'REJECT',
      model: 'lexical+other',
    });
  });

  test('lets a call run where the lexical weights agree', async () => {
    const dispatcher = await studioWith(encoderFor(/balance/));
    expect(await dispatcher.interpret('fire kiln 3')).toMatchObject({
      decision: 'EXECUTE',
      arguments: { kiln: 3 },
    });
  });

  test('runs nothing where it is misled', async () => {
    const dispatcher = await studioWith(encoderFor(/balance|Omar/));
    const { decision, action } = await dispatcher.interpret('remove potter Omar');
    expect({ decision, action }).not.toEqual({ decision: 'EXECUTE', action: 'get-balance' });
  });
});

test('descriptions are encoded again after a failure', async () => {
  const encoder = encoderFor(/balance/);
  jest.spyOn(encoder, 'encodeDescriptions').mockRejectedValueOnce(new Error('out of memory'));
  const engine = createEmbeddedEngine({ encoder });
  const dispatcher = await dispatcherFor(registryOf(STUDIO), { engine, preload: false });
  await expect(dispatcher.interpret('fire kiln 3')).rejects.toThrow();
  expect((await dispatcher.interpret('fire kiln 3')).action).toBe('fire-kiln');
});
