import type { Flip } from '../../audit/regrade-flips.ts';
import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';

export async function checkRegrade(workspace: Workspace, request: RequestOf<'regrade'>): Promise<void> {
  const { task, version, dryRun, replay } = request;
  if (dryRun && replay) throw new UserError('A replay is stored as an episode, so a dry run cannot replay.');
  if (task !== undefined) workspace.tasks.get(task, version);
  else if (version !== undefined) throw new UserError('Name the task that the version is of.');
}

export async function runRegrade(
  { job, context, workspace, resources }: Attempt,
  { task, version, dryRun = false, replay, unproven }: RequestOf<'regrade'>,
) {
  const { regrade } = await import('../../audit/regrade.ts');
  // What an earlier go stored does not flip again.
  const earlier = workspace.jobs.items<Flip>(job.id);
  const result = await regrade(workspace, context, {
    task,
    version,
    dryRun,
    unproven,
    desktops: replay ? () => resources.services() : undefined,
    onFlip: (flip) => workspace.jobs.addItem(job.id, flip),
  });
  const flips = [...earlier, ...result.flips];
  return { ...result, changed: flips.length, flips, dryRun };
}
