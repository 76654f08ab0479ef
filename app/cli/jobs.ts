import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isTRPCClientError } from '@trpc/client';
import { signInUrl } from '../engine/address.ts';
import { UserError } from '../model/errors.ts';
import { isActive, type Job } from '../model/job-record.ts';
import { connect, type Connection } from './connection.ts';
import { type Invocation, note, print } from './invocation.ts';
import { describeProgress, ProgressDisplay } from './progress.ts';
import { reportOf } from './reports.ts';
import { untilAborted } from './signals.ts';
import { table } from './table.ts';

const POLL_MS = 250;

type Api = Connection['api'];

/** Begins a job, follows it to its end and prints its result. */
export async function runJob(
  invocation: Invocation,
  begin: (api: Api) => Promise<{ id: string }>,
): Promise<void> {
  const { signal } = invocation;
  await using connections = new AsyncDisposableStack();
  let connection = connections.use(await connect(invocation));
  const { id } = await begin(connection.api);
  // Ctrl+C reaches the job's child processes too. Cancelling at once keeps their end from counting as a failure.
  using _cancel = addAbortListener(signal, () => void connection.host?.engine.queue.cancel(id));
  note(`Watch at ${signInUrl(connection.address)}`);

  /** An engine in another process may stop at any moment. The job is stored, so the next engine can answer. */
  async function call<T>(request: (api: Api) => Promise<T>): Promise<T> {
    try {
      return await request(connection.api);
    } catch (error) {
      if (!isTRPCClientError(error) || error.data) throw error;
      if (!connection.host) connection = connections.use(await connect(invocation));
      return request(connection.api);
    }
  }

  async function follow(): Promise<Job> {
    using display = new ProgressDisplay();
    for (;;) {
      const job = await call<Job>((api) =>
        signal.aborted ? api.jobs.cancel.mutate({ id }) : api.jobs.get.query({ id }),
      );
      display.show(job);
      if (!isActive(job)) return job;
      await sleep(POLL_MS);
    }
  }

  try {
    const job = await follow();
    if (job.status === 'failed') throw new UserError(job.error ?? `Job ${id} failed.`);
    if (job.status !== 'succeeded') {
      throw new UserError(`The job was ${job.status}. Go on with \`proofdesk jobs resume ${id}\`.`);
    }
    const result = await call((api) => api.jobs.result.mutate({ id }));
    const report = reportOf(result);
    print(invocation, { ...report, json: { ...result.value, job: id, warnings: job.warnings } });
  } finally {
    const queue = connection.host?.engine.queue;
    if (queue?.busy && !signal.aborted) {
      note('Other jobs are using this engine. It stops when they end, or at Ctrl+C.');
      await Promise.race([queue.idle(), untilAborted(signal)]);
    }
  }
}

export async function listJobs(invocation: Invocation): Promise<void> {
  await using connection = await connect(invocation);
  const { items: jobs } = await connection.api.jobs.list.query();
  const rows = jobs.map((job) => [
    job.id,
    job.kind,
    job.status,
    job.run ?? '',
    job.error ?? describeProgress(job),
  ]);
  print(invocation, {
    json: { jobs },
    lines: rows.length > 0 ? table(rows) : ['This workspace has no jobs yet.'],
  });
}

export async function cancelJob(invocation: Invocation, id: string): Promise<void> {
  await using connection = await connect(invocation);
  const job = await connection.api.jobs.cancel.mutate({ id });
  print(invocation, { json: job, lines: [`${id}: ${job.status}`] });
}
