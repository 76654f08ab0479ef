import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import { tally } from '../../model/outcome.ts';
import type { BatchEpisode } from '../../rollout/batch.ts';
import { loadPolicy } from '../policies.ts';
import type { Attempt } from './attempt.ts';
import { proveStaleTasks } from './prove.ts';

export async function runRollout(
  { job, context, workspace, resources }: Attempt,
  request: RequestOf<'rollout'>,
) {
  const { runBatch } = await import('../../rollout/batch.ts');
  const { name, agentFor } = await loadPolicy(workspace, request.policy);
  const services = await resources.services();
  await proveStaleTasks(services, context);
  const episodes = await runBatch(services, context, {
    policy: name,
    agentFor,
    repeat: request.repeat,
    done: workspace.jobs.items<BatchEpisode>(job.id),
    onEpisode: (episode) => workspace.jobs.addItem(job.id, episode),
  });
  if (episodes.length === 0) throw new UserError('No task is proven on the current desktop image.');
  return { policy: name, episodes, tally: tally(episodes.map(({ outcome }) => outcome)) };
}
