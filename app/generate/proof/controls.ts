// Further runs of a solution, which tell a real finding from a false alarm.
import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Solution, Task } from '../../model/task.ts';
import type { Stage } from '../../rollout/trials.ts';
import { changeBetween, partsOf } from '../../verify/attack/change.ts';
import type { Twins } from '../../verify/attack/exposure.ts';
import { withEdits } from '../../verify/attack/files.ts';
import { isScript } from './rules.ts';
import { type Context, solve, type Solving } from './solving.ts';

/** Doing nothing lasts as long as the solution did, within these bounds. The least outlasts a tick of the clock. */
const IDLE_MS = { least: 1500, most: 5000 };

/** The parts of a change that also change when nothing is done, or that differ in a second run. */
export async function findNoise(context: Context, stage: Stage, solution: Solution, first: Solving) {
  let restless = new Set<string>();
  const again = await solve(context, stage, solution, async (start, snapshots) => {
    await sleep(Math.min(Math.max(first.episode.durationMs, IDLE_MS.least), IDLE_MS.most), undefined, {
      signal: context.signal,
    });
    const later = await snapshots.take();
    const { paths } = changeBetween(start, later, first.rules);
    // A file that grows changes at another line each time, so the whole of it is noise.
    restless = new Set(
      paths.flatMap(({ path, parts }) =>
        [...parts.keys()].some((part) => /#(?:old )?(?:line|row) \d+$/.test(part))
          ? [path]
          : [...parts.keys()],
      ),
    );
    return later;
  });
  const second = partsOf(again.change);
  const noise = first.change.paths.flatMap(({ path, parts }) =>
    [...parts]
      .filter(([part, value]) => restless.has(path) || restless.has(part) || second.get(part) !== value)
      .map(([part]) => part),
  );
  return { again, noise: new Set(noise) };
}

/** Whether the task opens a file, or opens its folder and names it. Such a file is its input, not its answer. */
export function isShown({ setup, instruction }: Task, solution: Solution, path: string): boolean {
  const opened = setup.flatMap((step) => (step.do === 'launch' ? step.argv : []));
  const isNamed = opened.includes(posix.dirname(path)) && instruction.includes(posix.basename(path));
  return !isScript(solution) && (opened.includes(path) || isNamed);
}

/** Runs a solution without the files that hold its result. If it gets there all the same, they gave it away. */
export async function isExposed(
  context: Context,
  stage: Stage,
  solution: Solution,
  first: Solving,
  { path, twins }: Twins,
) {
  const again = await solve(context, stage, solution, async (start, snapshots) => {
    await snapshots.impose(
      withEdits(
        start,
        twins.map((twin) => ({ path: twin, item: undefined })),
      ),
    );
    return snapshots.take();
  });
  const second = partsOf(again.change);
  const parts = first.change.paths.find((changed) => changed.path === path)?.parts ?? [];
  return { again, exposed: [...parts].every(([part, value]) => second.get(part) === value) };
}
