import { addAbortListener } from 'node:events';
import { resolve } from 'node:path';
import { z } from 'zod';
import { clientOf } from '../cli/connection.ts';
import { signInUrl } from '../engine/address.ts';
import type { JobResult } from '../engine/work.ts';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import { isActive, type Job } from '../model/job-record.ts';
import { jobRequestSchema } from '../model/job-request.ts';
import type { Proof } from '../model/proof.ts';
import { type Task, taskSchema } from '../model/task.ts';
import { type Host, tryHost } from '../server/host.ts';
import { defaultSetupContext, type SetupContext } from '../setup/context.ts';
import { ensureWorkbench } from '../setup/workbench.ts';
import { required } from '../store/missing.ts';
import { OwnPlays } from './own-plays.ts';
import type { Generated, JobOptions, OpenOptions, Policy, RolledOut, Trained } from './types.ts';

type ResultOf<Kind> = Extract<JobResult, { kind: Kind }>['value'];

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new UserError(z.prettifyError(error));
  return data;
}

/** The engine, in your own process. While it is open, the command line and the workbench are its clients. */
export class Proofdesk implements AsyncDisposable {
  /** The workbench, signed in. */
  readonly url: string;
  readonly #host: Host;
  readonly #plays: OwnPlays;

  private constructor(host: Host, setup: SetupContext) {
    this.url = signInUrl(host.address);
    this.#host = host;
    this.#plays = new OwnPlays(host.engine, setup);
  }

  static async open({ workspace, yes = false }: OpenOptions): Promise<Proofdesk> {
    const [dir, setup] = [resolve(workspace), defaultSetupContext({ yes })];
    const host = await tryHost({ dir, setup, workbench: () => ensureWorkbench(setup) });
    if (!host) throw new UserError(`Another engine is running on ${dir}. End it with "proofdesk stop".`);
    return new Proofdesk(host, setup);
  }

  /** Makes tasks until `count` are proven. */
  async generate(
    request: { count: number; apps?: string[]; from?: string; seed?: string; model?: string },
    options?: JobOptions,
  ): Promise<Generated> {
    const { accepted, sources } = await this.#run('generate', withFullPath(request), options);
    return { accepted, sources };
  }

  /** Proves a stored task, or stores one and proves it. */
  async prove(task: string | Task, options?: JobOptions): Promise<Proof> {
    const { tasks } = this.#host.engine.workspace;
    const { id, version } =
      typeof task === 'string' ? tasks.get(task) : tasks.adopt(parsed(taskSchema, task));
    await this.#run('prove', { task: id, version }, options);
    return required(tasks.proof(id, version), `proof of ${id}`);
  }

  /** `policy` is `reference`, `noop`, a checkpoint or a model. It plays every proven task, unless some are named. */
  async rollout(
    request: { policy: string; repeat?: number; tasks?: string[] },
    options?: JobOptions,
  ): Promise<RolledOut> {
    const { episodes } = await this.#run('rollout', request, options);
    return { episodes: episodes.map(({ id, task, outcome, score }) => ({ id, task, outcome, score })) };
  }

  /** GRPO on the proven tasks. `settings` are those of `--set`. */
  async train(
    request: { minutes?: number; seed?: string; resume?: string; settings?: Record<string, unknown> } = {},
    options?: JobOptions,
  ): Promise<Trained> {
    const { run, checkpoint, heldOut, before, after } = await this.#run('train', request, options);
    return { run, checkpoint, heldOut, before, after };
  }

  /** Plays, grades and stores one episode of a proven task on a fresh desktop. Calls may overlap, and wait for desktops. */
  async play(task: string, policy: Policy, { signal }: Pick<JobOptions, 'signal'> = {}): Promise<Episode> {
    return this.episode(await this.#plays.play(task, policy, signal));
  }

  /** The newest version, unless one is named. */
  task(id: string, version?: number): Task {
    return this.#host.engine.workspace.tasks.get(id, version);
  }

  /** It holds the verdict, so your later label of this episode is not blind. */
  async episode(id: string): Promise<Episode> {
    const episode = this.#host.engine.workspace.episodes.get(id);
    await clientOf(this.#host.address).episodes.reveal.mutate({ id });
    return episode;
  }

  /** The bytes of a screen, a tree or an item of evidence that an episode names. */
  blob(hash: string): Uint8Array {
    return this.#host.engine.workspace.blobs.get(hash);
  }

  /** Ends every desktop. A job that is under way can be resumed. */
  async close(): Promise<void> {
    await using _host = this.#host;
    await this.#plays.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #run<Kind extends JobResult['kind']>(
    kind: Kind,
    fields: object,
    { signal, onProgress }: JobOptions = {},
  ) {
    signal?.throwIfAborted();
    const { engine, address } = this.#host;
    const { events, jobs } = engine.workspace;
    const { id } = await engine.start(parsed(jobRequestSchema, { ...fields, kind }));
    const ended = Promise.withResolvers<Job>();
    let told: string | undefined;
    function look(): void {
      const job = jobs.get(id);
      const { progress } = job;
      if (!isActive(job)) ended.resolve(job);
      else if (progress && told !== (told = JSON.stringify(progress)))
        queueMicrotask(() => onProgress?.(progress));
    }
    function onChange(topic: string): void {
      if (topic === 'jobs') look();
    }
    using _cancel = signal && addAbortListener(signal, () => void engine.queue.cancel(id));
    events.on('change', onChange);
    look();
    const { status, error } = await ended.promise.finally(() => events.off('change', onChange));
    if (status === 'cancelled') signal?.throwIfAborted();
    if (status !== 'succeeded') throw new UserError(error ?? `The job ${id} was ${status}.`);
    // The route records whose verdicts the result tells.
    return (await clientOf(address).jobs.result.mutate({ id })).value as ResultOf<Kind>;
  }
}

function withFullPath<T extends { from?: string }>(request: T): T {
  return request.from === undefined ? request : { ...request, from: resolve(request.from) };
}
