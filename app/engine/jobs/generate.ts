import type { RequestOf } from '../../model/job-request.ts';
import type { Proof } from '../../model/proof.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';
import { documentsIn } from './documents.ts';

export function checkGenerate(_workspace: Workspace, _request: RequestOf<'generate'>): Promise<void> {
  return Promise.resolve();
}

export async function runGenerate(
  { job, context, workspace, resources }: Attempt,
  request: RequestOf<'generate'>,
) {
  const documents = await documentsIn(request.from, context);
  const earlier = workspace.jobs.items<Proof>(job.id);
  const remaining = request.count - earlier.filter(({ verdict }) => verdict === 'proven').length;
  const before = summariseProofs(workspace, earlier);
  if (remaining <= 0) return before;

  const { generate } = await import('../../generate/generate.ts');
  const services = await resources.services();
  const record = (proof: Proof) => workspace.jobs.addItem(job.id, proof);
  workspace.tasks.events.on('proof', record);
  try {
    const made = await generate(services, context, {
      count: remaining,
      seed: request.seed ?? job.id,
      apps: request.apps,
      documents,
    });
    return {
      accepted: [...before.accepted, ...made.accepted],
      rejected: [...before.rejected, ...made.rejected],
      sources: [...new Set([...before.sources, ...made.sources])].sort(),
    };
  } finally {
    workspace.tasks.events.off('proof', record);
  }
}

function summariseProofs({ tasks }: Workspace, proofs: Proof[]) {
  const accepted = proofs.filter(({ verdict }) => verdict === 'proven').map(({ task }) => task);
  return {
    accepted,
    rejected: proofs
      .filter(({ verdict }) => verdict === 'rejected')
      .map(({ task, findings }) => ({ id: task, family: tasks.get(task).family, findings })),
    sources: [...new Set(accepted.flatMap((id) => tasks.get(id).lineage.sources))].sort(),
  };
}
