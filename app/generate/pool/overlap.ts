import type { JobContext } from '../../model/job.ts';
import type { Task } from '../../model/task.ts';
import { DuplicateIndex, type Instructed } from './duplicate-index.ts';
import type { Embedder } from './embedder.ts';
import { contentsOf } from './files.ts';
import { contradict, type Gist, gistOf } from './gist.ts';
import { withProgress } from './progress.ts';
import { reachOf } from './vectors.ts';
import { type Point, rounded, similarity, Wordings } from './wordings.ts';

/** Below this, two wordings are not worth showing even as the closest that there are. */
const FLOOR = 0.5;
const CLOSEST_SHOWN = 5;

type Compared = Instructed & Partial<Pick<Task, 'setup'>>;

export interface Overlap {
  /** A `variant` asks for the same kind of thing, of other things. */
  kind: 'duplicate' | 'variant' | 'shared-file';
  benchmark: Instructed;
  /** The closest task of the pool. */
  task: Instructed;
  similarity: number | null;
  /** Every task of the pool that has that task's wording or, for a shared file, the file. */
  tasks: string[];
}

export interface OverlapReport {
  /** At most one for each task of the benchmark: the strongest kind. */
  overlaps: Overlap[];
  /** The nearest pairs that fall short of the threshold, by which to judge it. */
  closest: Omit<Overlap, 'kind' | 'tasks'>[];
}

interface Wording {
  gist: Gist;
  point: Point;
  tasks: [Instructed, ...Instructed[]];
}

const brief = ({ id, instruction }: Instructed): Instructed => ({ id, instruction });
const idsOf = (tasks: readonly Instructed[] = []) => [...new Set(tasks.map(({ id }) => id))];

/** Finds the tasks of a benchmark that a pool would teach to. */
export async function findOverlap(
  pool: readonly Compared[],
  benchmark: readonly Compared[],
  embedder: Embedder,
  job: JobContext,
): Promise<OverlapReport> {
  const points = new Wordings(embedder);
  const index = new DuplicateIndex(embedder, points);
  const wordings = new Map<string, Wording>();
  const files = new Map(benchmark.flatMap(filesIn).map((file) => [file, [] as Instructed[]]));
  for await (const task of withProgress(job, 'Reading the pool', pool)) {
    index.add(task);
    const gist = gistOf(task.instruction);
    const known = wordings.get(gist.wording);
    if (known) known.tasks.push(task);
    else wordings.set(gist.wording, { gist, point: await points.pointOf(gist.wording), tasks: [task] });
    if (files.size > 0) for (const file of filesIn(task)) files.get(file)?.push(task);
  }

  const report: OverlapReport = { overlaps: [], closest: [] };
  for await (const item of withProgress(job, 'Comparing with the benchmark', benchmark)) {
    const gist = gistOf(item.instruction);
    const [duplicate] = await index.matches(item.instruction);
    const near = nearest(gist, await points.pointOf(gist.wording), wordings.values());
    const sharing = filesIn(item).flatMap((file) => files.get(file) ?? []);
    const pair = (task: Instructed, score: number | null) => ({
      benchmark: brief(item),
      task: brief(task),
      similarity: score,
    });
    if (duplicate) {
      const tasks = idsOf(wordings.get(gistOf(duplicate.instruction).wording)?.tasks);
      report.overlaps.push({ kind: 'duplicate', ...pair(duplicate, duplicate.similarity), tasks });
    } else if (near && near.score >= embedder.thresholds.variant) {
      report.overlaps.push({ kind: 'variant', ...pair(near.tasks[0], near.score), tasks: idsOf(near.tasks) });
    } else if (sharing[0]) {
      report.overlaps.push({ kind: 'shared-file', ...pair(sharing[0], null), tasks: idsOf(sharing) });
    } else if (near) report.closest.push(pair(near.tasks[0], near.score));
  }
  const closest = report.closest.sort((a, b) => (b.similarity ?? 0) - (a.similarity ?? 0));
  return { ...report, closest: closest.slice(0, CLOSEST_SHOWN) };
}

function filesIn({ setup = [] }: Compared): string[] {
  return contentsOf({ setup });
}

function nearest(gist: Gist, point: Point, wordings: Iterable<Wording>) {
  const reach = reachOf(FLOOR);
  let best: { score: number; tasks: Wording['tasks'] } | undefined;
  for (const other of wordings) {
    const score = rounded(similarity(point, other.point, reach));
    if (score > (best?.score ?? FLOOR) && !contradict(gist, other.gist)) best = { score, tasks: other.tasks };
  }
  return best;
}
