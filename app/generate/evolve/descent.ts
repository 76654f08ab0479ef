import { createHash } from 'node:crypto';
import type { Task } from '../../model/task.ts';
import type { Tasks } from '../../store/tasks.ts';

/** Why a candidate gave no task. */
export interface Refusal {
  reason:
    | 'held-out'
    | 'unsuitable'
    | 'nothing-easier'
    | 'goal-was-met'
    | 'other-state'
    | 'no-partner'
    | 'conflict'
    | 'exists'
    | 'desktop-lost';
  detail: string;
}

/** The id comes from the parents and the place of the cut, so that nothing is made twice. */
export function evolvedId(
  origin: 'split' | 'composed',
  parents: readonly Task[],
  cut: unknown = null,
): string {
  const versions = parents.map(({ id, version }) => `${id}@${version}`).sort();
  const hash = createHash('sha256').update(JSON.stringify([versions, cut]));
  return `${origin}-${hash.digest('hex').slice(0, 10)}`;
}

/** A child gets as many steps for wrong turns as its most generous parent. One more is for the final `stop`. */
export function stepLimit(solutionSteps: number, parents: readonly Task[]): number {
  const spare = parents.map(({ maxSteps, solutions }) => maxSteps - (solutions[0]?.steps.length ?? 0));
  return solutionSteps + Math.max(1, ...spare);
}

/** What bars a task from being any kind of parent. */
export function unfitParent(task: Task): string | undefined {
  if (task.infeasible !== undefined) return 'It cannot be done, so it has no goal to divide or to chain.';
  if (task.lineage.origin === 'imported') return 'It belongs to a benchmark, whose variants must not train.';
  if (task.lineage.origin === 'composed') return 'It is composed already.';
  return undefined;
}

/** A task's id and those of all the tasks that it descends from. */
export function ancestryOf(tasks: Pick<Tasks, 'find'>, { id, lineage }: Task): Set<string> {
  const ids = new Set([id, ...lineage.parents]);
  for (const ancestor of ids)
    for (const parent of tasks.find(ancestor)?.lineage.parents ?? []) ids.add(parent);
  return ids;
}
