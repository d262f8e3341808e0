import type { Reading } from '../src/engines/engine';
import type { Sample } from './data/samples';
import { confidenceOf, isRight, isStoppedByCode } from './data/truth';

const MINIMUM_CONFIDENCE = 0.8;

export interface Outcome {
  readonly sample: Sample;
  readonly reading: Reading;
}

/** The measures of docs/accuracy.md, for each style of catalog with and without its examples. */
export function report(outcomes: readonly Outcome[]): Record<string, Record<string, number>> {
  const results = outcomes.map(({ sample: { labelled, actions, style }, reading }) => {
    const action = actions.find(({ name }) => name === reading.action)!;
    const { parameters, examples } = action;
    return {
      group: `${style}, ${examples.length > 0 ? 'with examples' : 'zero-shot'}`,
      kind: labelled.kind,
      action: reading.action === labelled.about,
      right: labelled.kind === 'plain' && isRight(reading, parameters, labelled),
      runs:
        confidenceOf(reading, parameters) >= MINIMUM_CONFIDENCE &&
        !isStoppedByCode(labelled, action, reading.arguments),
    };
  });
  const percent = <T>(cases: readonly T[], test: (one: T) => boolean): number =>
    Math.round((1000 * cases.filter(test).length) / (cases.length || 1)) / 10;
  return Object.fromEntries(
    Array.from(new Set(results.map(({ group }) => group)), (group) => {
      const cases = results.filter((result) => result.group === group);
      const inScope = cases.filter(({ kind }) => kind === 'plain');
      const row = {
        cases: cases.length,
        action: percent(inScope, ({ action }) => action),
        'whole call': percent(inScope, ({ right }) => right),
        automated: percent(inScope, ({ right, runs }) => right && runs),
        'wrong runs': percent(
          cases.filter(({ runs }) => runs),
          ({ right }) => !right,
        ),
        trapped: percent(
          cases.filter(({ kind }) => kind === 'trap'),
          ({ runs }) => runs,
        ),
      };
      return [group, row];
    }),
  );
}
