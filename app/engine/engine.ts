import type { Duplex } from 'node:stream';
import type { DesktopPool } from '../desktop/pool.ts';
import type { Job } from '../model/job-record.ts';
import type { JobRequest } from '../model/job-request.ts';
import type { JobContext } from '../model/job.ts';
import type { LiveDesktop } from '../model/live.ts';
import { LiveEpisodes } from '../rollout/live-episodes.ts';
import type { SetupContext } from '../setup/context.ts';
import { required } from '../store/missing.ts';
import { makeWorkspaceFolder, Workspace } from '../store/workspace.ts';
import { Authoring } from './authoring/authoring.ts';
import { jobLog } from './job-logs.ts';
import { tryLock } from './lock.ts';
import { JobQueue } from './queue.ts';
import { checkRequest } from './requests.ts';
import { Resources } from './resources.ts';
import { type JobResult, work } from './work.ts';

/** The one owner of a workspace. It runs the jobs and serves authors, and with both the desktops. */
export class Engine implements AsyncDisposable {
  readonly workspace: Workspace;
  readonly queue: JobQueue;
  readonly authoring: Authoring;
  readonly liveEpisodes: LiveEpisodes;
  readonly #lock: Disposable;
  readonly #setup: SetupContext;
  readonly #shown = new Set<DesktopPool>();
  #resources: Resources | undefined;

  private constructor(workspace: Workspace, lock: Disposable, setup: SetupContext) {
    this.workspace = workspace;
    this.#lock = lock;
    this.#setup = setup;
    this.queue = new JobQueue(workspace.jobs, (job, context) => this.#work(job, context));
    this.liveEpisodes = LiveEpisodes.of(workspace);
    this.authoring = new Authoring(workspace, setup);
  }

  /** Gives nothing while another engine owns the workspace. */
  static tryOpen(dir: string, setup: SetupContext): Engine | undefined {
    makeWorkspaceFolder(dir);
    const lock = tryLock(dir);
    if (!lock) return undefined;
    try {
      return new Engine(Workspace.open(dir), lock, setup);
    } catch (error) {
      lock[Symbol.dispose]();
      throw error;
    }
  }

  async start(request: JobRequest): Promise<Job> {
    await checkRequest(this.workspace, request);
    if (request.kind === 'train' && request.resume !== undefined) {
      // The new job takes the run over, so the old one must not wake up later and train it again.
      for (const job of this.workspace.jobs.withStatus('interrupted')) {
        if (job.run === request.resume) await this.queue.cancel(job.id);
      }
    }
    return this.queue.add(request);
  }

  result(job: string): JobResult {
    return this.workspace.jobs.result(job) as JobResult;
  }

  live(): LiveDesktop[] {
    const desktops = this.#pools().flatMap((pool) => pool.live());
    for (const desktop of desktops) {
      const recording = this.liveEpisodes.find(desktop.episode);
      if (!recording) continue;
      const { controls, touched, revision } = recording;
      Object.assign(desktop, { driver: controls.driver, touched, revision });
    }
    return desktops;
  }

  /** Puts the desktops of a pool that belongs to no job on the wall. */
  show(pool: DesktopPool): Disposable {
    this.#shown.add(pool);
    return { [Symbol.dispose]: () => void this.#shown.delete(pool) };
  }

  async openScreen(desktop: string): Promise<Duplex> {
    const pool = this.#pools().find((one) => one.live().some(({ id }) => id === desktop));
    return required(pool, `live desktop ${desktop}`).openScreen(desktop);
  }

  /** Jobs that have not ended become `interrupted`. */
  async [Symbol.asyncDispose](): Promise<void> {
    using _lock = this.#lock;
    using _workspace = this.workspace;
    await Promise.all([this.queue.close(), this.authoring.close()]);
  }

  #pools(): DesktopPool[] {
    return [this.#resources?.pool, this.authoring.pool, ...this.#shown].filter((pool) => pool !== undefined);
  }

  async #work(job: Job, context: JobContext): Promise<JobResult> {
    const consent = async (question: string) => job.request.yes === true || this.#setup.consent(question);
    await using resources = new Resources(
      this.workspace,
      context,
      consent,
      jobLog(this.workspace, job.id, context),
    );
    this.#resources = resources;
    try {
      return await work({ job, context, workspace: this.workspace, resources });
    } finally {
      this.#resources = undefined;
    }
  }
}
