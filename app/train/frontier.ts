import type { Random } from '../model/random.ts';

const MU = 0.5;
const SIGMA = 0.25;
const CANDIDATES_PER_DRAW = 3;
const SHARE_BY_WEIGHT = 0.8;

/** Each task's estimated pass rate. A task that has no entry has not been tried. */
export type PassRates = ReadonlyMap<string, number>;

/** The first group sets the estimate; later ones move it by `alpha`. */
export function nextPassRate(previous: number | undefined, passed: number, alpha: number): number {
  return previous === undefined ? passed : (1 - alpha) * previous + alpha * passed;
}

export function frontierWeight(passRate: number): number {
  return Math.exp(-((passRate - MU) ** 2) / (2 * SIGMA ** 2));
}

/** Tasks are counted at the nearest of 0, 1/8 and so on, which are the rates that a group of eight can have. */
export const FRONTIER_BINS = 9;

export function binOf(passRate: number): number {
  return Math.round(passRate * (FRONTIER_BINS - 1));
}

export function countByBin(rates: Iterable<number>): number[] {
  const bins = Map.groupBy(rates, binOf);
  return Array.from({ length: FRONTIER_BINS }, (_, bin) => bins.get(bin)?.length ?? 0);
}

/**
 * Frontier Sampling: `size` different tasks, most from those that the policy passes about half the time
 * and a fifth from all the others. An untried task has the highest weight, so that it gets tried.
 */
export function drawBatch(
  tasks: readonly string[],
  rates: PassRates,
  size: number,
  random: Random,
): string[] {
  // The shuffle breaks ties, which would otherwise always favour the first tasks.
  const candidates = random
    .shuffle(tasks)
    .map((task) => ({ task, weight: frontierWeight(rates.get(task) ?? MU) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, CANDIDATES_PER_DRAW * size);

  const byWeight = Math.floor(SHARE_BY_WEIGHT * size + random.next());
  const drawn = new Set(
    random.drawByWeight(candidates, byWeight, ({ weight }) => weight).map(({ task }) => task),
  );
  const rest = random.shuffle(tasks.filter((task) => !drawn.has(task)));
  return [...drawn, ...rest.slice(0, size - drawn.size)];
}
