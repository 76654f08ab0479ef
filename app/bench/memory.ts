import { UserError } from '../model/errors.ts';
import { forEachDesktop } from '../rollout/batch.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Benchmark } from './benchmark.ts';
import { timed } from './figures.ts';
import { liveBytes, MEGABYTE } from './heap.ts';
import { draftTasks, solverOf } from './tasks.ts';

const ROUNDS = 10;
const EPISODES_IN_A_ROUND = 200;
/** The others are recycled, as in training. */
const FRESH_EVERY = 10;

/** Megabytes that the engine holds after 2,000 episodes, against those after the first 200. */
export const benchMemory: Benchmark = async (services, job, { seed }) => {
  const all = await draftTasks(services, job, { seed, perFamily: 16 });
  const tasks = all.filter(({ pack }) => pack !== 'calc').slice(0, EPISODES_IN_A_ROUND);
  for (const task of tasks) services.workspace.tasks.add(task);
  const outcomes = { pass: 0, fail: 0, invalid: 0 };
  const rounds: { episodes: number; liveMb: number; residentMb: number; seconds: number }[] = [];
  let [begun, done] = [0, 0];
  while (rounds.length < ROUNDS) {
    const { ms } = await timed(() =>
      forEachDesktop(services, tasks, job.signal, async (task, signal) => {
        const plan = { task, agent: solverOf(task), recycle: ++begun % FRESH_EVERY > 0, signal };
        const { outcome } = await runEpisode(services, { ...plan, policy: 'reference', purpose: 'rollout' });
        outcomes[outcome.status] += 1;
        job.progress({ stage: 'Running episodes', done: ++done, total: ROUNDS * tasks.length });
      }),
    );
    const liveMb = liveBytes() / MEGABYTE;
    rounds.push({
      episodes: done,
      liveMb,
      residentMb: process.memoryUsage.rss() / MEGABYTE,
      seconds: ms / 1000,
    });
  }
  const [first, last] = [rounds[0], rounds.at(-1)];
  if (!first || !last) throw new UserError('No episode was played.');
  return {
    ours: last.liveMb,
    baseline: first.liveMb,
    ratio: first.liveMb / last.liveMb,
    unit: 'MB',
    outcomes,
    rounds,
    lines: [
      ...rounds.map(
        ({ episodes, liveMb, residentMb, seconds }) =>
          `After ${episodes} episodes: ${liveMb.toFixed(1)} MB live, ${residentMb.toFixed(0)} MB resident (${seconds.toFixed(0)} s).`,
      ),
      `${outcomes.pass} passed, ${outcomes.fail} failed and ${outcomes.invalid} were invalid.`,
    ],
  };
};
