/** One line of the table. */
export interface Figure {
  readonly work: string;
  readonly beside: string;
  readonly ratio: number;
  /** What it is a ratio of. Default: the time. */
  readonly of?: string;
  /** What the ratio was worked out from. */
  readonly detail: string;
}

export type Comparison = Pick<Figure, 'ratio' | 'detail'>;

/** One side's share of a round. It gives the milliseconds that a call took. */
export type Side = (round: number) => Promise<number>;

/** `turn` counts a side's calls, so that both sides can take the same inputs. */
export function timed(work: (turn: number) => unknown, calls = 1): Side {
  return async (round) => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) await work(round * calls + call);
    return (performance.now() - start) / calls;
  };
}

/** The two take turns, so that a busy machine slows both alike. The rounds that warm up are not counted. */
export async function sideBySide(
  ours: Side,
  theirs: Side,
  rounds: number,
  warmUps = Math.ceil(rounds / 3),
): Promise<Comparison> {
  const pairs: [number, number][] = [];
  for (let round = 0; round < warmUps + rounds; round++) pairs.push([await ours(round), await theirs(round)]);
  return compare(pairs.slice(warmUps));
}

/** The median ratio, and each side's median. */
export function compare(pairs: readonly (readonly [number, number])[], unit = 'ms'): Comparison {
  const side = (index: 0 | 1): string => `${rounded(median(pairs.map((pair) => pair[index])))} ${unit}`;
  return { ratio: median(pairs.map(([first, second]) => first / second)), detail: `${side(0)}, ${side(1)}` };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export function rounded(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

/** Does `count` turns of the work, `lanes` at a time. */
export async function inLanes(
  count: number,
  work: (turn: number) => Promise<unknown>,
  lanes = 32,
): Promise<void> {
  let turn = 0;
  const lane = async (): Promise<void> => {
    while (turn < count) await work(turn++);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}
