import { totalUsage } from '../../model/chat.ts';
import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import type { Proof } from '../../model/proof.ts';
import { type RoleSettings, roleSettingsSchema } from '../../model/requests/generate.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';
import { documentsIn } from './documents.ts';

export async function checkGenerate(_workspace: Workspace, request: RequestOf<'generate'>): Promise<void> {
  const { model, count, maxCandidates = count } = request;
  if (model === undefined) {
    const settings = Object.keys(roleSettingsSchema.shape) as (keyof RoleSettings)[];
    if (settings.some((setting) => request[setting] !== undefined))
      throw new UserError('Roles, workers, prices and caps apply only to a model. Name one with --model.');
    return;
  }
  if (maxCandidates < count) throw new UserError(`${maxCandidates} candidates cannot give ${count} tasks.`);
  const { openRoleModels } = await import('../../generate/roles/models.ts');
  await openRoleModels({ ...request, model });
}

export function runGenerate(attempt: Attempt, request: RequestOf<'generate'>) {
  const { model } = request;
  return model === undefined ? fromFamilies(attempt, request) : fromModel(attempt, { ...request, model });
}

async function fromModel(
  { job, context, workspace, resources }: Attempt,
  request: RequestOf<'generate'> & { model: string },
) {
  const { openRoleModels } = await import('../../generate/roles/models.ts');
  const { generateWithModels } = await import('../../generate/roles/generate.ts');
  const spent = totalUsage(workspace.candidates.usageByRole({ job: job.id }));
  const models = await openRoleModels(request, { spent });
  const documents = await documentsIn(request.from, context);
  const options = { ...request, job: job.id, seed: request.seed ?? job.id, models, documents };
  return generateWithModels(await resources.services(), context, options);
}

async function fromFamilies({ job, context, workspace, resources }: Attempt, request: RequestOf<'generate'>) {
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
