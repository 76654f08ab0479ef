import type { JobContext } from '../model/job.ts';
import { tally } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import { CompactPolicy } from '../policy/compact/policy.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { checkpointFile } from './checkpoints.ts';
import { finishAll } from './finish-all.ts';
import type { Score } from './run-state.ts';

/** One greedy episode for each task, on a fresh container. An invalid episode is tried once more. */
export async function evaluate(
  services: Services,
  job: JobContext,
  {
    run,
    checkpoint: id,
    tasks,
    stage,
  }: { run: string; checkpoint: string; tasks: readonly Task[]; stage: string },
): Promise<Score> {
  const checkpoint = services.workspace.runs.checkpoint(id);
  await using policy = await CompactPolicy.load(
    checkpointFile(services.workspace, checkpoint, 'policy.onnx'),
    checkpoint.step,
  );
  const attempt = async (task: Task) => {
    const agent = policy.agent(task.instruction);
    const options = { task, agent, policy: id, run, recycle: false, signal: job.signal };
    return (await runEpisode(services, { ...options, purpose: 'evaluation' })).outcome.status;
  };

  let done = 0;
  job.progress({ stage, done, total: tasks.length });
  const results = await finishAll(
    tasks.map(async (task) => {
      const first = await attempt(task);
      const status = first === 'invalid' ? await attempt(task) : first;
      job.progress({ stage, done: ++done, total: tasks.length });
      return { family: task.family, status };
    }),
  );

  const tallyOf = (some: typeof results) => tally(some.map(({ status }) => status));
  const families = [...Map.groupBy(results, ({ family }) => family)];
  return {
    ...tallyOf(results),
    families: Object.fromEntries(families.map(([family, some]) => [family, tallyOf(some)])),
  };
}
