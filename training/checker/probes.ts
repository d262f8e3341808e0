/** Calls with the trained model's verdicts, by which a test holds the quantised graph and today's passages to it. */
import { join } from 'node:path';
import type { Call } from '../../src/engines/local/checker/passage';
import { CONVENTIONS, type Suite } from '../data/suite';
import { Random } from '../random';
import { labelledCall } from './labelled-call';
import { spoil } from './spoilt';

export const PROBES_FILE = join(__dirname, '../../test/embedded/checker-probes.jsonl');
const PROBED_CASES = 30;

export type Probe = Pick<Call, 'input' | 'action' | 'arguments'>;

export function callOf(probe: Probe): Call {
  return { ...probe, actions: [probe.action], conventions: CONVENTIONS };
}

/** Right calls and spoilt ones. */
export function drawProbes(suites: readonly Suite[]): Probe[] {
  const random = new Random('probes');
  const calls = suites.flatMap(({ actions, cases, lists = [] }) =>
    [...cases, ...lists].flatMap((labelled) => {
      const right = labelled.kind === 'plain' && labelledCall(labelled, actions);
      return right ? [[right, spoil(right, labelled, random)?.call ?? []].flat()] : [];
    }),
  );
  return random
    .shuffled(calls)
    .slice(0, PROBED_CASES)
    .flat()
    .map(({ input, action, arguments: read }) => ({ input, action, arguments: read }));
}
