import { readDesktopState } from '../generate/desktop-state.ts';
import { draftTask } from '../generate/draft.ts';
import type { Agent } from '../model/agent.ts';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import type { Task } from '../model/task.ts';
import { packs } from '../packs/index.ts';
import { referenceAgent } from '../policy/reference.ts';
import { runBatch } from '../rollout/batch.ts';
import type { Services } from '../rollout/services.ts';

/** Some tasks of each family of the desktop image. They are not proven. */
export async function draftTasks(
  { pool }: Pick<Services, 'pool'>,
  job: JobContext,
  { seed, perFamily }: { seed: string; perFamily: number },
): Promise<Task[]> {
  const context = {
    variety: 'full',
    documents: [],
    desktop: await readDesktopState(pool, job.signal),
  } as const;
  return packs
    .flatMap(({ families }) => families)
    .flatMap((family) =>
      Array.from({ length: perFamily }, (_, index) =>
        draftTask(family, `${seed}/${family.name}/${index}`, context),
      ),
    );
}

export function solverOf(task: Task): Agent {
  return referenceAgent({ steps: task.solutions[0]?.steps ?? [] });
}

/** Plays each task's solution once, as `rollout` does. Figures on episodes that went wrong would mean nothing. */
export async function solve(services: Services, job: JobContext, tasks: readonly Task[]): Promise<Episode[]> {
  const episodes: Episode[] = [];
  for (const task of tasks) services.workspace.tasks.add(task);
  const onEpisode = (_: unknown, episode: Episode) => void episodes.push(episode);
  await runBatch(services, job, { policy: 'reference', agentFor: solverOf, repeat: 1, tasks, onEpisode });
  const lost = episodes.find(({ outcome }) => outcome.status === 'invalid');
  if (lost) throw new UserError(`An episode of ${lost.task} was invalid: ${JSON.stringify(lost.outcome)}`);
  return episodes;
}
