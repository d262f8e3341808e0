import { countsMistakes, type Measures } from './measures';

/** The least that each measure may be; for wrong runs and trapped, the most. */
export type Floors = { readonly [Name in keyof Measures]?: number | undefined };

export interface FloorCheck {
  readonly measure: keyof Measures;
  readonly limit: number;
  readonly rate: number | null;
  readonly met: boolean;
}

/** A limit with no case to show it is missed, while no runs at all are no wrong runs. */
export function checkFloors(measures: Measures, floors: Floors): FloorCheck[] {
  return (Object.keys(measures) as (keyof Measures)[]).flatMap((measure) => {
    const limit = floors[measure];
    if (limit === undefined) return [];
    const { rate } = measures[measure];
    const met =
      rate === null ? measure === 'wrongRuns' : countsMistakes(measure) ? rate <= limit : rate >= limit;
    return { measure, limit, rate, met };
  });
}
