import { mkdir, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { forEachDesktop } from '../../rollout/batch.ts';
import { DATABASE_FILE, type Workspace } from '../../store/workspace.ts';
import type { Benchmark } from '../benchmark.ts';
import { sum } from '../figures.ts';
import { draftTasks, solve } from '../tasks.ts';
import { repeatOnBaseline } from './baseline-episode.ts';
import { openPeerPool } from './peers.ts';

async function sizeOf(workspace: Workspace): Promise<number> {
  workspace.flush();
  const blobs = await readdir(join(workspace.dir, 'blobs'), { recursive: true }).catch(() => []);
  const paths = [DATABASE_FILE, `${DATABASE_FILE}-wal`, ...blobs.map((name) => join('blobs', name))];
  return sum(await Promise.all(paths.map(async (path) => (await stat(join(workspace.dir, path))).size)));
}

/**
 * Bytes by which an episode grows the workspace, with its screens, trees, evidence, record and indexes, against the
 * baseline's PNGs alone. No task is played twice, though the rollouts of a group have far more in common.
 */
export const benchStorage: Benchmark = async ({ workspace }, job, { seed, setup }) => {
  await using pool = await openPeerPool(setup);
  const services = { workspace, pool };
  const tasks = await draftTasks(services, job, { seed, perFamily: 2 });
  for (const task of tasks) workspace.tasks.add(task);
  const empty = await sizeOf(workspace);
  const episodes = await solve(services, job, tasks);
  const ours = ((await sizeOf(workspace)) - empty) / episodes.length;

  const dir = join(workspace.dir, 'baseline');
  await mkdir(dir);
  const sizes: number[] = [];
  await forEachDesktop(services, episodes, job.signal, async (episode, signal) => {
    const task = workspace.tasks.get(episode.task);
    sizes.push((await repeatOnBaseline(pool, task, episode, { dir, trees: false, signal })).pngBytes);
    job.progress({ stage: 'The baseline', done: sizes.length, total: episodes.length });
  });
  const baseline = sum(sizes) / sizes.length;
  const steps = sum(episodes.map((episode) => episode.steps.length)) / episodes.length;
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'bytes',
    episodes: episodes.length,
    steps,
    lines: [
      `${episodes.length} episodes of ${steps.toFixed(1)} steps on average.`,
      `Proofdesk: ${(ours / 1000).toFixed(1)} kB each, with trees and evidence.`,
      `One PNG for each step: ${(baseline / 1000).toFixed(1)} kB, ${(baseline / ours).toFixed(1)} times as much.`,
    ],
  };
};
