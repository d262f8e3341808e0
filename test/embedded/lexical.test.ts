import { createEmbeddedEngine } from '../../src/engines/local/embedded-engine';
import { dispatcherFor } from '../support/scripted-engine';
import { behavesAsAnEmbeddedEngine } from './behaviour';
import { registryOf, STUDIO } from './studio';

describe('the lexical engine', () => {
  behavesAsAnEmbeddedEngine(async () => createEmbeddedEngine(), 0.5);

  test('finds one action among a thousand', async () => {
    const others = Array.from({ length: 1000 }, (_, index) => ({
      name: `inspect-bay-${index}`,
      description: `Inspect loading bay ${index}.`,
    }));
    const dispatcher = await dispatcherFor(registryOf([...others, ...STUDIO]), {
      engine: createEmbeddedEngine(),
    });
    expect(await dispatcher.interpret('remove the potter Omar')).toMatchObject({
      decision: 'EXECUTE',
      action: 'removePotter',
      model: 'lexical',
    });
  });

  test('reads a catalog and a sentence in Chinese, but does not run on words that it cannot vouch for', async () => {
    const dispatcher = await dispatcherFor(
      registryOf([
        { name: 'open-window', description: '打开窗户。', examples: ['打开窗户', '请打开窗户'] },
        { name: 'water-plants', description: '给植物浇水。', examples: ['浇水'] },
      ]),
      { engine: createEmbeddedEngine() },
    );
    expect(await dispatcher.interpret('不要打开窗户')).toMatchObject({
      action: 'open-window',
      decision: 'REJECT',
    });
  });
});
