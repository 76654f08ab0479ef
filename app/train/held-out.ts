import { z } from 'zod';
import { ancestryOf } from '../generate/evolve/descent.ts';
import type { Task } from '../model/task.ts';
import type { Workspace } from '../store/workspace.ts';
import type { Split } from './run-state.ts';

const ids = z.array(z.string()).default([]);
const stateSchema = z.object({ split: z.object({ heldOut: ids, unseen: ids }) });

/** The held-out and unseen tasks of every run in the workspace. */
export function heldOutTasks({ runs, tasks }: Workspace): Task[] {
  const held = runs.list({ limit: Math.max(1, runs.count()) }).items.flatMap(({ id }) => {
    const split = stateSchema.safeParse(runs.get(id).state).data?.split;
    return split ? [...split.heldOut, ...split.unseen] : [];
  });
  return [...new Set(held)].map((id) => tasks.get(id));
}

/**
 * Divides the tasks that did not evolve. An evolved one measures nothing, and trains only if all of its ancestors do
 * and no run holds out an ancestor or its instruction.
 */
export function splitAroundEvolved(
  workspace: Workspace,
  tasks: Task[],
  divide: (tasks: Task[]) => Split,
): Split {
  const isEvolved = ({ lineage }: Task) => lineage.origin === 'split' || lineage.origin === 'composed';
  const split = divide(tasks.filter((task) => !isEvolved(task)));
  const held = [
    ...heldOutTasks(workspace),
    ...[...split.heldOut, ...split.unseen].map((id) => workspace.tasks.get(id)),
  ];
  const instructions = new Set(held.map(({ instruction }) => instruction));
  const evolved = tasks.filter(isEvolved);
  const trains = new Set([
    ...split.demonstrations,
    ...split.training,
    ...evolved.map(({ id }) => id),
  ]).difference(new Set(held.map(({ id }) => id)));
  const joining = evolved.filter(
    (task) => !instructions.has(task.instruction) && ancestryOf(workspace.tasks, task).isSubsetOf(trains),
  );
  return { ...split, training: [...split.training, ...joining.map(({ id }) => id)] };
}
