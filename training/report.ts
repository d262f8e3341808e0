import type { Reading } from '../src/engines/engine';
import type { Sample } from './data/samples';
import { confidenceOf, isRight } from './data/truth';

const MINIMUM_CONFIDENCE = 0.8;

export interface Outcome {
  readonly sample: Sample;
  readonly reading: Reading;
}

/** The measures of docs/accuracy.md, for each style of catalog with and without its examples. */
export function report(outcomes: readonly Outcome[]): Record<string, Record<string, number>> {
  const groups = new Map<string, { inScope: boolean; action: boolean; right: boolean; runs: boolean }[]>();
  for (const { sample, reading } of outcomes) {
    const { labelled, actions, style } = sample;
    const { parameters, examples } = actions.find(({ name }) => name === reading.action)!;
    const group = `${style}, ${examples.length > 0 ? 'with examples' : 'zero-shot'}`;
    const inScope = labelled.kind === 'plain';
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)!.push({
      inScope,
      action: inScope && reading.action === labelled.about,
      right: inScope && isRight(reading, parameters, labelled),
      runs: confidenceOf(reading, parameters) >= MINIMUM_CONFIDENCE,
    });
  }
  return Object.fromEntries(
    Array.from(groups, ([group, results]) => {
      const count = (test: (result: (typeof results)[number]) => boolean): number =>
        results.filter(test).length;
      const percent = (part: number, whole: number): number => Math.round((1000 * part) / whole) / 10;
      const inScope = count((result) => result.inScope);
      const row = {
        cases: results.length,
        action: percent(
          count(({ action }) => action),
          inScope,
        ),
        'whole call': percent(
          count(({ right }) => right),
          inScope,
        ),
        automated: percent(
          count(({ right, runs }) => right && runs),
          inScope,
        ),
        'wrong runs': percent(
          count(({ right, runs }) => !right && runs),
          count(({ runs }) => runs),
        ),
      };
      return [group, row];
    }),
  );
}
