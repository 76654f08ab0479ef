import type { RequestOf } from '../../model/job-request.ts';
import type { JobContext } from '../../model/job.ts';
import type { Proof } from '../../model/proof.ts';
import type { Services } from '../../rollout/services.ts';
import type { Attempt } from './attempt.ts';

export async function runProve(
  { context, workspace, resources }: Attempt,
  request: RequestOf<'prove'>,
): Promise<Proof> {
  const { prove } = await import('../../generate/prove.ts');
  const services = await resources.services();
  context.progress({ stage: 'Proving', detail: request.task });
  return prove(services, workspace.tasks.get(request.task, request.version), context.signal);
}

export async function proveStaleTasks(services: Services, context: JobContext): Promise<void> {
  const stale = services.workspace.tasks.stale(services.pool.image);
  if (stale.length === 0) return;
  const [{ prove }, { forEachDesktop }] = await Promise.all([
    import('../../generate/prove.ts'),
    import('../../rollout/batch.ts'),
  ]);
  let done = 0;
  const report = () =>
    context.progress({ stage: 'Proving tasks on the new image', done, total: stale.length });
  report();
  await forEachDesktop(services, stale, context.signal, async (task, signal) => {
    const { verdict, findings } = await prove(services, task, signal);
    if (verdict === 'rejected') {
      context.warn(
        `Task ${task.id} is left out, as its new proof failed: ${findings.map(({ kind }) => kind).join(', ')}`,
      );
    }
    done += 1;
    report();
  });
}
