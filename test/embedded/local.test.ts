import { checkerGraphFor } from '../../src/engines/local/checker/weights';
import { createEmbeddedEngine } from '../../src/engines/local/embedded-engine';
import { loadEncoder } from '../../src/engines/local/encoder/load-encoder';
import { describeWithEncoder } from '../support/encoder';
import { dispatcherFor } from '../support/scripted-engine';
import { behavesAsAnEmbeddedEngine } from './behaviour';
import { registryOf, STUDIO } from './studio';

describeWithEncoder('the local engine', () => {
  behavesAsAnEmbeddedEngine(
    async () => createEmbeddedEngine({ encoder: await loadEncoder({ tunedFor: checkerGraphFor }) }),
    0.6,
  );

  test('goes by meaning where no word is shared, in one pass, and not by a sentence that it read in part', async () => {
    const encoder = await loadEncoder({ tunedFor: checkerGraphFor });
    const engine = createEmbeddedEngine({ encoder });
    const dispatcher = await dispatcherFor(registryOf(STUDIO), { engine });
    const encode = jest.spyOn(encoder, 'encode');

    expect(await dispatcher.interpret('how much money is left in my account')).toMatchObject({
      action: 'get-balance',
      model: 'local+Xenova/all-MiniLM-L6-v2',
    });
    expect(encode).toHaveBeenCalledTimes(1);
    expect((await dispatcher.interpret(`fire kiln 3 ${'! '.repeat(300)}`)).decision).toBe('REJECT');
    await engine.close?.();
  });
});
