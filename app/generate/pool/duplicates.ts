import { createHash } from 'node:crypto';
import type { JobContext } from '../../model/job.ts';
import type { Task } from '../../model/task.ts';
import { DuplicateIndex, type Instructed, type Match } from './duplicate-index.ts';
import { type Embedder, type EmbedderOptions, openEmbedder } from './embedder.ts';
import { Groups } from './groups.ts';
import { withProgress } from './progress.ts';

type Comparable = Instructed & Partial<Pick<Task, 'family' | 'verifier' | 'lineage'>>;

export interface Duplicates {
  /** Each task that repeats an earlier one, with the closest of those. A task may well resemble its own parent. */
  pairs: { task: Instructed; of: Instructed; similarity: number | null }[];
  /** Tasks that are joined by any chain of near duplicates. */
  groups: Groups;
}

/** Tasks of one family that are checked alike have one goal, however they word it. */
function goalOf({ family, verifier }: Comparable): string | undefined {
  const nodes = verifier?.nodes.filter(({ type }) => type !== 'guard' && type !== 'combine') ?? [];
  if (!nodes.some(({ type }) => type === 'check' || type === 'script')) return undefined;
  return createHash('sha256')
    .update(JSON.stringify([family, nodes.map((node) => ({ ...node, label: '' }))]))
    .digest('base64');
}

/** A pair's `similarity` is null where only their checks show that two tasks are the same. */
export async function findDuplicates(
  tasks: readonly Comparable[],
  embedder: Embedder,
  job: JobContext,
): Promise<Duplicates> {
  const index = new DuplicateIndex(embedder);
  const goals = new Map<string, Instructed>();
  // Built-in families ask for different things, however alike they sound.
  const builtIn = new Map(
    tasks.flatMap(({ id, family, lineage }) => (lineage?.origin === 'built-in' ? [[id, family]] : [])),
  );
  const mayMatch = (a: string, b: string) =>
    !builtIn.has(a) || !builtIn.has(b) || builtIn.get(a) === builtIn.get(b);
  const found: Duplicates = { pairs: [], groups: new Groups() };
  for await (const whole of withProgress(job, 'Comparing instructions', tasks)) {
    const task = { id: whole.id, instruction: whole.instruction };
    const goal = goalOf(whole);
    const twin = goal === undefined ? undefined : goals.get(goal);
    const matches = [
      ...(await index.matches(task.instruction)).filter(({ id }) => mayMatch(id, task.id)),
      ...(twin ? [{ ...twin, similarity: null }] : []),
    ];
    for (const { id } of matches) found.groups.join(id, task.id);
    const closest = matches.find(({ id }) => !whole.lineage?.parents.includes(id));
    if (closest) {
      const { similarity, ...of } = closest;
      found.pairs.push({ task, of, similarity });
    }
    if (goal !== undefined && !twin) goals.set(goal, task);
    index.add(task);
  }
  return found;
}

export interface DuplicateCheck extends AsyncDisposable {
  /** The closest near duplicate among the tasks that are held. */
  find(instruction: string): Promise<Match | undefined>;
  add(task: Instructed): void;
}

/** Lets generation ask whether a draft repeats one of `held`, or one that it has added since. */
export async function openDuplicateCheck(
  held: Iterable<Instructed>,
  job: JobContext,
  options?: EmbedderOptions,
): Promise<DuplicateCheck> {
  const embedder = await openEmbedder(job, options);
  const index = new DuplicateIndex(embedder);
  for (const task of held) index.add(task);
  return {
    find: async (instruction) => (await index.matches(instruction))[0],
    add: (task) => index.add(task),
    [Symbol.asyncDispose]: () => embedder[Symbol.asyncDispose](),
  };
}
