import type { Signature } from '../actions/signature';
import { lacksChoices } from '../actions/types';
import { type Settings, valueContext } from '../config/settings';
import type { Engine } from '../engines/engine';
import { checkReading } from './check/reading';

const REHEARSALS = 8;

/**
 * Does at start-up what the first sentence would otherwise wait for: the engine indexes each offer, and a few of the
 * actions' own sentences are read and checked, which loads and compiles that code. No user's code is called.
 */
export async function warmUp(
  engine: Engine,
  offers: readonly (readonly Signature[])[],
  settings: Settings,
): Promise<void> {
  if (!engine.prepare) return;
  for (const actions of offers) await engine.prepare(actions);

  const actions = offers[0]?.filter(({ parameters }) => !parameters.some(lacksChoices)) ?? [];
  const conventions = valueContext(settings);
  const { setThreshold, maxInputLength } = settings.routing;
  const offered = (name: string): Signature | undefined => actions.find((action) => action.name === name);
  const stride = Math.ceil(actions.length / REHEARSALS);
  for (const { examples, description } of actions.filter((_, index) => index % stride === 0)) {
    const input = (examples[0] ?? description).slice(0, maxInputLength);
    const reading = await engine.read({ input, actions, conventions });
    checkReading(reading, offered, { input, conventions, setThreshold });
  }
}
