interface Lane<Job> {
  readonly jobs: Job[];
  places: number;
}

/** A bounded queue with a lane for each caller. The lanes take turns, and each keeps its own order. */
export class FairQueue<Job extends { readonly places: number }> {
  /** In the order of their turns. None is empty. */
  readonly #lanes = new Map<unknown, Lane<Job>>();
  #places = 0;

  constructor(private readonly capacity: number) {}

  get isEmpty(): boolean {
    return this.#lanes.size === 0;
  }

  /** Gives the jobs that no longer fit: the newest of whoever holds the most places, so nobody can shut others out. */
  add(key: unknown, job: Job): Job[] {
    const lane = this.#lanes.get(key) ?? { jobs: [], places: 0 };
    this.#lanes.set(key, lane);
    lane.jobs.push(job);
    lane.places += job.places;
    this.#places += job.places;

    const turnedAway: Job[] = [];
    while (this.#places > this.capacity) {
      let fullest = this.#lanes.has(key) ? key : this.#lanes.keys().next().value;
      for (const [other, { places }] of this.#lanes) {
        if (places > this.#lanes.get(fullest)!.places) fullest = other;
      }
      turnedAway.push(this.#removeAt(fullest, -1));
    }
    return turnedAway;
  }

  take(): Job | undefined {
    for (const [key, lane] of this.#lanes) {
      this.#lanes.delete(key);
      this.#lanes.set(key, lane);
      return this.#removeAt(key, 0);
    }
    return undefined;
  }

  remove(isUnwanted: (job: Job) => boolean): Job[] {
    const removed: Job[] = [];
    for (const [key, { jobs }] of this.#lanes) {
      for (let index = jobs.length - 1; index >= 0; index--) {
        if (isUnwanted(jobs[index]!)) removed.push(this.#removeAt(key, index));
      }
    }
    return removed;
  }

  #removeAt(key: unknown, index: number): Job {
    const lane = this.#lanes.get(key)!;
    const job = lane.jobs.splice(index, 1)[0]!;
    lane.places -= job.places;
    this.#places -= job.places;
    if (lane.jobs.length === 0) this.#lanes.delete(key);
    return job;
  }
}
