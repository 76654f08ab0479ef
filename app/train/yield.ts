import type { Random } from '../model/random.ts';
import type { PassRates } from './frontier.ts';

/** A quarter of ScaleCUA's tasks are mixed, and about four in five of their groups are unequal. */
const UNTRIED = 0.2;
/** Keeps a task that always fails or always passes in the draw, since the policy changes. */
const FLOOR = 0.02;

/** The chance that a group's rewards differ, at a pass rate. An untried task has no rate. */
export function yieldWeight(passRate: number | undefined, groupSize: number): number {
  if (passRate === undefined) return UNTRIED;
  return Math.max(FLOOR, 1 - passRate ** groupSize - (1 - passRate) ** groupSize);
}

/** Yield Sampling: `size` different tasks, each drawn by its chance of giving a group that teaches. */
export function drawByYield(
  tasks: readonly string[],
  rates: PassRates,
  { size, groupSize }: { size: number; groupSize: number },
  random: Random,
): string[] {
  return random.drawByWeight(tasks, size, (task) => yieldWeight(rates.get(task), groupSize));
}
