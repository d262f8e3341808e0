/** One measured line of the table. */
export interface Figure {
  readonly work: string;
  readonly beside: string;
  readonly ratio: number;
  /** What the ratio was worked out from. */
  readonly detail: string;
}

/** `turn` counts a side's calls, so that both sides can take the same inputs. */
export type Work = (turn: number) => unknown;

export interface Plan {
  readonly rounds: number;
  /** Of each side in a round. */
  readonly calls: number;
}

/**
 * The median ratio over rounds in which the two take turns, so that a busy machine slows both alike. A third
 * as many rounds come first, to warm up, and are not counted.
 */
export async function sideBySide(
  ours: Work,
  theirs: Work,
  { rounds, calls }: Plan,
): Promise<Pick<Figure, 'ratio' | 'detail'>> {
  const msPerCall = async (work: Work, round: number): Promise<number> => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) await work(round * calls + call);
    return (performance.now() - start) / calls;
  };
  const pairs: [number, number][] = [];
  for (let round = 0; round < rounds + Math.ceil(rounds / 3); round++) {
    pairs.push([await msPerCall(ours, round), await msPerCall(theirs, round)]);
  }
  const counted = pairs.slice(-rounds);
  const shown = (side: 0 | 1): number => Number(median(counted.map((pair) => pair[side])).toPrecision(3));
  return {
    ratio: median(counted.map(([first, second]) => first / second)),
    detail: `${shown(0)} ms, ${shown(1)} ms`,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}
