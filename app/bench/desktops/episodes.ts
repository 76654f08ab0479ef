import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureEngine } from '../../desktop/engine.ts';
import type { Episode } from '../../model/episode.ts';
import { forEachDesktop } from '../../rollout/batch.ts';
import { runEpisode } from '../../rollout/episode.ts';
import type { Benchmark } from '../benchmark.ts';
import { timed } from '../figures.ts';
import { draftTasks, solve, solverOf } from '../tasks.ts';
import { repeatOnBaseline } from './baseline-episode.ts';
import { BASELINE, openPeerPool } from './peers.ts';

const passes = (episodes: Episode[]) => episodes.map(({ outcome }) => outcome.status === 'pass');

/** Whole episodes for each minute of one core, with the pool full. Both sides take the same actions in the same tasks. */
export const benchEpisodes: Benchmark = async ({ workspace }, job, { seed, setup }) => {
  const { NCPU: cores } = (await (await ensureEngine(setup)).info()) as { NCPU: number };
  await using pool = await openPeerPool(setup);
  const services = { workspace, pool };
  const tasks = await draftTasks(services, job, { seed, perFamily: 2 });
  const dir = join(workspace.dir, 'baseline');
  await mkdir(dir);
  const paceOf = ({ value, ms }: { value: boolean[]; ms: number }) => ({
    perCoreMinute: value.length / (ms / 60_000) / cores,
    passed: value.filter(Boolean).length,
  });

  const solved = await timed(() => solve(services, job, tasks));
  const fresh = paceOf({ ...solved, value: passes(solved.value) });
  async function pace(stage: string, play: (episode: Episode, signal: AbortSignal) => Promise<boolean>) {
    const value: boolean[] = [];
    const { ms } = await timed(() =>
      forEachDesktop(services, solved.value, job.signal, async (episode, signal) => {
        value.push(await play(episode, signal));
        job.progress({ stage, done: value.length, total: tasks.length });
      }),
    );
    return paceOf({ value, ms });
  }
  const onBaseline = (trees: boolean) => async (episode: Episode, signal: AbortSignal) =>
    (await repeatOnBaseline(pool, workspace.tasks.get(episode.task), episode, { dir, trees, signal })).passed;
  const baseline = await pace('The baseline', onBaseline(true));
  const treeless = await pace('The baseline without trees', onBaseline(false));
  const recycled = await pace('Recycled containers', async (episode, signal) => {
    const task = workspace.tasks.get(episode.task);
    const plan = { task, agent: solverOf(task), policy: 'reference', recycle: true, signal };
    return (await runEpisode(services, { ...plan, purpose: 'rollout' })).outcome.status === 'pass';
  });

  const line = (name: string, { perCoreMinute, passed }: typeof fresh) =>
    `${name}: ${perCoreMinute.toFixed(1)} episodes a minute on each core. ${passed} of ${tasks.length} passed.`;
  const ratio = fresh.perCoreMinute / baseline.perCoreMinute;
  return {
    ours: fresh.perCoreMinute,
    baseline: baseline.perCoreMinute,
    ratio,
    unit: 'episodes a minute on each core',
    episodes: tasks.length,
    sides: { fresh, recycled, baseline, treeless },
    lines: [
      line('Proofdesk, on fresh containers', fresh),
      line('Proofdesk, on recycled containers', recycled),
      line(`The baseline, ${BASELINE}`, baseline),
      line('The baseline without accessibility trees', treeless),
      `Fresh containers play ${ratio.toFixed(1)} times as many as the baseline.`,
    ],
  };
};
