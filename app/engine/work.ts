import type { SourceDocument } from '../model/document.ts';
import { UserError } from '../model/errors.ts';
import type { Job } from '../model/job-record.ts';
import type { RequestOf } from '../model/job-request.ts';
import type { JobContext } from '../model/job.ts';
import { tally } from '../model/outcome.ts';
import type { Proof } from '../model/proof.ts';
import type { BatchEpisode } from '../rollout/batch.ts';
import type { Services } from '../rollout/services.ts';
import type { Workspace } from '../store/workspace.ts';
import { loadPolicy } from './policies.ts';
import { parseSettings } from './requests.ts';
import type { Resources } from './resources.ts';

// Workflows are imported when a job needs them: they bring in dockerode, sharp and onnxruntime.

/** One go at a job. What an earlier go finished is in the job's `run` and its stored items. */
export interface Attempt {
  job: Job;
  context: JobContext;
  workspace: Workspace;
  resources: Resources;
}

export type JobResult = Awaited<ReturnType<typeof work>>;

export async function work(attempt: Attempt) {
  const { request } = attempt.job;
  switch (request.kind) {
    case 'generate':
      return { kind: request.kind, value: await generateTasks(attempt, request) };
    case 'prove':
      return { kind: request.kind, value: await proveTask(attempt, request) };
    case 'rollout':
      return { kind: request.kind, value: await rollOut(attempt, request) };
    case 'train':
      return { kind: request.kind, value: await trainPolicy(attempt, request) };
    case 'loop':
      return { kind: request.kind, value: await runLoop(attempt, request) };
  }
}

async function generateTasks(
  { job, context, workspace, resources }: Attempt,
  request: RequestOf<'generate'>,
) {
  const documents = await documentsIn(request.from, context);
  const earlier = workspace.jobs.items<Proof>(job.id);
  const remaining = request.count - earlier.filter(({ verdict }) => verdict === 'proven').length;
  const before = summariseProofs(workspace, earlier);
  if (remaining <= 0) return before;

  const { generate } = await import('../generate/generate.ts');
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

async function proveTask(
  { context, workspace, resources }: Attempt,
  request: RequestOf<'prove'>,
): Promise<Proof> {
  const { prove } = await import('../generate/prove.ts');
  const services = await resources.services();
  context.progress({ stage: 'Proving', detail: request.task });
  return prove(services, workspace.tasks.get(request.task, request.version), context.signal);
}

async function rollOut({ job, context, workspace, resources }: Attempt, request: RequestOf<'rollout'>) {
  const { runBatch } = await import('../rollout/batch.ts');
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

async function trainPolicy(attempt: Attempt, request: RequestOf<'train'>) {
  const { train } = await import('../train/train.ts');
  const options = await trainingOptions(attempt, request);
  const services = await attempt.resources.services();
  await proveStaleTasks(services, attempt.context);
  const resume = attempt.job.run ?? request.resume;
  return train(services, attempt.context, {
    ...options,
    ...(resume ? { resume } : { branch: request.branch }),
  });
}

async function runLoop(attempt: Attempt, request: RequestOf<'loop'>) {
  const documents = await documentsIn(request.from, attempt.context);
  const { loop } = await import('../train/loop.ts');
  const options = await trainingOptions(attempt, request);
  return loop(await attempt.resources.services(), attempt.context, {
    ...options,
    documents,
    size: request.size,
    apps: request.apps,
    run: attempt.job.run ?? undefined,
  });
}

async function trainingOptions({ job, workspace, resources }: Attempt, request: RequestOf<'train' | 'loop'>) {
  return {
    settings: await parseSettings(request.settings),
    python: await resources.python(),
    minutes: request.minutes,
    seed: request.seed,
    onRun: (run: string) => void workspace.jobs.update(job.id, { run }),
  };
}

async function documentsIn(
  dir: string | undefined,
  context: JobContext,
): Promise<SourceDocument[] | undefined> {
  if (dir === undefined) return undefined;
  context.progress({ stage: 'Reading documents', detail: dir });
  const { readDocuments } = await import('../generate/documents.ts');
  const { documents, skipped } = await readDocuments(dir, context.signal);
  for (const { name, reason } of skipped) context.warn(`Skipped ${name}: ${reason}`);
  return documents;
}

async function proveStaleTasks(services: Services, context: JobContext): Promise<void> {
  const stale = services.workspace.tasks.stale(services.pool.image);
  if (stale.length === 0) return;
  const [{ prove }, { forEachDesktop }] = await Promise.all([
    import('../generate/prove.ts'),
    import('../rollout/batch.ts'),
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
