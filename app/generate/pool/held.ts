import type { Task } from '../../model/task.ts';
import type { TaskSummary } from '../../store/tasks.ts';
import type { Workspace } from '../../store/workspace.ts';

/** The newest version of every task, oldest first, without their bodies. */
export function heldTasks({ tasks }: Workspace): TaskSummary[] {
  return tasks.list({ limit: Math.max(1, tasks.counts().total) }).items.toReversed();
}

/** The tasks that are proven, on whichever image, and those that were imported, proven or not. */
export function poolOf(workspace: Workspace): { proven: Task[]; imported: Task[] } {
  const pool = { proven: [] as Task[], imported: [] as Task[] };
  for (const { id, verdict } of heldTasks(workspace)) {
    const task = workspace.tasks.get(id);
    if (verdict === 'proven') pool.proven.push(task);
    if (task.lineage.origin === 'imported') pool.imported.push(task);
  }
  return pool;
}
