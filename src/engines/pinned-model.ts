import type { Logger } from '../logger';
import type { Engine } from './engine';

/** `1.14` or a date. A name without one, such as `jev-latest`, is free to move. */
const VERSION = /\d+\.\d+|\d{4}-?\d{2}-?\d{2}/;

/** Thresholds belong to a model version, so each other version that answers is reported, once. */
export function watchVersion(engine: Engine, pinned: string | undefined, logger: Logger): Engine {
  // Gateways put a vendor before the name, and a date after it.
  const name = pinned?.split('/').at(-1) ?? '';
  if (!VERSION.test(name) || name.endsWith('latest')) return engine;
  const seen = new Set<string>();
  return {
    ...engine,
    async read(request) {
      const reading = await engine.read(request);
      const { model } = reading;
      const rest = model.split(name)[1];
      if ((rest === undefined || /^\d/.test(rest)) && !seen.has(model)) {
        seen.add(model);
        logger.warn(
          `The settings pin the model ${name}, but ${model} answered. Thresholds hold for one version: run dispatcher eval again.`,
        );
      }
      return reading;
    },
  };
}
