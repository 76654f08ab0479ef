import type { Task } from '../../model/task.ts';

export type Kin = Pick<Task, 'id' | 'family' | 'lineage'>;

/**
 * The tasks without parents that each task descends from; such a task is its own root. `find` gives an ancestor that
 * is not in the pool, as one that is no longer proven. One that is lost altogether still joins its children.
 */
export function rootFinder(
  pool: readonly Kin[],
  find?: (id: string) => Kin | undefined,
): (task: Kin) => Kin[] {
  const byId = new Map(pool.map((task) => [task.id, task]));
  return (task) => {
    const ancestry = new Map([[task.id, task]]);
    for (const { family, lineage } of ancestry.values()) {
      for (const id of lineage.parents) {
        if (ancestry.has(id)) continue;
        ancestry.set(id, byId.get(id) ?? find?.(id) ?? { id, family, lineage: { ...lineage, parents: [] } });
      }
    }
    const roots = [...ancestry.values()].filter(({ lineage }) => lineage.parents.length === 0);
    // A task file can claim anything, even to be its own ancestor.
    return roots.length > 0 ? roots : [...ancestry.values()];
  };
}
