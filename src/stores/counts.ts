/** Adds `counts` to `totals`, in place. */
export function addTo(totals: Map<string, number>, counts: Iterable<readonly [string, number]>): void {
  for (const [name, count] of counts) totals.set(name, (totals.get(name) ?? 0) + count);
}

/** How long a server remembers a writer's last batch, in order to ignore a repeat of it. */
export const WRITER_MEMORY_SECONDS = 7 * 24 * 60 * 60;
