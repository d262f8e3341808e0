import type { Place } from '../analysis/sentence';
import { COUNT_CLASSES, countClass } from '../network/features';
import { asRow, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import type { SpanInput } from './span-features';

const WIDTH = 40;
const FINAL_WIDTH = 24;
/** A token is scored as the first of a value, as any of its tokens, and as its last. */
export const [OPENS, WITHIN, CLOSES, ROLES] = [0, 1, 2, 3];

export interface SpanScores {
  readonly byToken: Matrix;
  readonly byLength: Matrix;
}

/** Tokens are read in their context once; then each argument weighs them, seeing what the others want. */
export function scoreSpans(network: Network, { tokens, vectors, questions }: SpanInput): SpanScores[] {
  if (questions.length === 0) return [];
  let words = network.embed('span.tokens', tokens, WIDTH);
  if (vectors) words = network.add(words, network.project('span.vectors', vectors, WIDTH));
  const context = network.convolve('span.context', words, [1, 2]);
  const shared = network.linear('span.shared', context, WIDTH);
  const gated = network.linear('span.gated', context, WIDTH);

  const views = questions.map(({ profile, parameter, pairs }) => {
    let query = network.embed('span.parameter', parameter, WIDTH);
    if (profile.vectors)
      query = network.add(query, network.project('span.meaning', asRow(profile.vectors.whole), WIDTH));
    const relevant = network.gate(gated, network.linear('span.gate', query, WIDTH));
    const own = network.add(network.embed('span.pairs', pairs, WIDTH), query);
    return { query, units: network.relu(network.add(network.add(shared, relevant), own)) };
  });
  const strongest = views.map(({ units }) => units).reduce((a, b) => network.maximum(a, b));
  const rivalry = network.linear('span.rivals', strongest, FINAL_WIDTH);
  return views.map(({ query, units }) => {
    const nearby = network.linear('span.nearby', network.window(units, 1), FINAL_WIDTH);
    const overall = network.linear('span.overall', network.pool(units), FINAL_WIDTH);
    return {
      byToken: network.linear(
        'span.roles',
        network.relu(network.add(network.add(nearby, rivalry), overall)),
        ROLES,
      ),
      byLength: network.linear('span.lengths', query, COUNT_CLASSES),
    };
  });
}

/** A score for each candidate, where "not stated" scores 0. */
export function scoreCandidates({ byToken, byLength }: SpanScores, candidates: readonly Place[]): number[] {
  const before = [0];
  for (let row = 0; row < byToken.rows; row++)
    before.push(before[row]! + byToken.data[row * ROLES + WITHIN]!);
  return candidates.map(({ first, last }) => {
    const edges = byToken.data[first * ROLES + OPENS]! + byToken.data[last * ROLES + CLOSES]!;
    return edges + before[last + 1]! - before[first]! + byLength.data[countClass(last - first)]!;
  });
}
