import type { Engine, Reading } from '../../engine';
import type { EmbeddedRequest } from '../embedded-engine';

/** An engine whose every reading is also judged by the checker of `local`. */
export function withSecondOpinion(engine: Engine, local: Engine): Engine {
  return {
    name: engine.name,
    ...(engine.uncalibrated && { uncalibrated: true }),
    async read(request): Promise<Reading> {
      const judged: EmbeddedRequest = { ...request, toCheck: await engine.read(request) };
      return local.read(judged);
    },
  };
}
