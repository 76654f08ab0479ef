import pLimit from 'p-limit';
import type { JobContext } from '../model/job.ts';
import type { Task } from '../model/task.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { finishAll } from './finish-all.ts';
import { resultOf } from './results.ts';
import { isWithdrawn } from './standing.ts';
import { flagSuspects } from './suspects.ts';
import type { Trainable } from './trainable.ts';

interface Options {
  run: string;
  trainable: Trainable;
  checkpoint: string;
  tasks: readonly Task[];
  stage: string;
  /** Gives an episode its turn, where other work shares the desktops. */
  inTurn?: (play: () => Promise<void>) => Promise<void>;
}

/**
 * Plays one greedy episode, on a fresh container, of each task that has no result yet. An invalid episode is tried once
 * more, and one that a person touches is played again.
 */
export async function evaluate(services: Services, job: JobContext, options: Options): Promise<void> {
  const { workspace } = services;
  const { run, trainable, checkpoint: id, tasks, stage } = options;
  const inTurn: NonNullable<Options['inTurn']> = options.inTurn ?? pLimit(services.pool.size);
  const isOwed = (task: Task) => !isWithdrawn(workspace, task) && !resultOf(workspace, id, task);
  const owed = tasks.filter(isOwed);
  if (owed.length === 0) return;

  await using player = await trainable.player(workspace.runs.checkpoint(id));
  const signal = AbortSignal.any([job.signal, player.lost]);
  const play = async (task: Task) => {
    while (isOwed(task)) {
      signal.throwIfAborted();
      const agent = player.agent(task.instruction);
      await runEpisode(services, { task, agent, policy: id, purpose: 'evaluation', run, signal });
    }
    flagSuspects(workspace, task.id, run);
  };

  using _expected = options.inTurn ? undefined : services.pool.expect(owed);
  let done = tasks.length - owed.length;
  job.progress({ stage, done, total: tasks.length });
  await finishAll(
    owed.map(async (task) => {
      await inTurn(() => play(task));
      job.progress({ stage, done: ++done, total: tasks.length });
    }),
  );
}
