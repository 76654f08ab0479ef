import { isDiskFull, messageOf, UserError } from '../model/errors.ts';
import type { Job } from '../model/job-record.ts';
import type { JobRequest } from '../model/job-request.ts';
import type { JobContext, Progress } from '../model/job.ts';
import type { Jobs } from '../store/jobs.ts';
import { now } from '../store/sql.ts';

export type Work = (job: Job, context: JobContext) => Promise<unknown>;

/** Within one stage, progress is stored at most this often. */
const PROGRESS_MS = 200;
const MAX_WARNINGS = 1000;
const WAITING = new Set<Job['status']>(['queued', 'paused', 'interrupted']);

type Halted = 'paused' | 'cancelled' | 'interrupted';

interface Running {
  id: string;
  controller: AbortController;
  stoppedAs?: Halted;
  ended: PromiseWithResolvers<void>;
}

/** Runs stored jobs one at a time, oldest first. Its owner holds the workspace's lock. */
export class JobQueue {
  readonly #jobs: Jobs;
  readonly #work: Work;
  #running: Running | undefined;
  #closed = false;

  constructor(jobs: Jobs, work: Work) {
    this.#jobs = jobs;
    this.#work = work;
    this.#interrupt('running');
    this.#interrupt('queued');
  }

  get busy(): boolean {
    return this.#running !== undefined;
  }

  add(request: JobRequest): Job {
    this.#refuseIfClosed();
    const { id, run } = this.#jobs.create(request);
    // The new job takes its run over, so nothing is left for a paused one to wait for.
    for (const other of run === null ? [] : this.#jobs.ofRun(run)) {
      if (other.status === 'paused') this.#jobs.update(other.id, { status: 'cancelled', finishedAt: now() });
    }
    this.#advance();
    return this.#jobs.get(id);
  }

  resume(id: string): Job {
    this.#refuseIfClosed();
    const job = this.#jobs.get(id);
    if (job.status === 'succeeded') throw new UserError(`Job ${id} has already succeeded.`);
    if (job.status !== 'running') this.#jobs.update(id, { status: 'queued', error: null, finishedAt: null });
    this.#advance();
    return this.#jobs.get(id);
  }

  resumeInterrupted(): Job[] {
    return this.#jobs.withStatus('interrupted').map(({ id }) => this.resume(id));
  }

  /** Returns once the job has stopped and cleaned up. A job that has ended stays as it is. */
  async cancel(id: string): Promise<Job> {
    const wasRunning = this.#running?.id === id;
    if (wasRunning) await this.#stop('cancelled');
    const { status } = this.#jobs.get(id);
    // A running job may have been on its way to a pause.
    if (wasRunning ? status === 'paused' : WAITING.has(status)) this.#halt(id, 'cancelled');
    return this.#jobs.get(id);
  }

  /** Returns once the job has saved its work and given back its desktops. Other jobs then take their turn. */
  async pause(id: string): Promise<Job> {
    if (this.#running?.id === id) await this.#stop('paused');
    else if (WAITING.has(this.#jobs.get(id).status)) this.#halt(id, 'paused');
    return this.#jobs.get(id);
  }

  async idle(): Promise<void> {
    while (this.#running) await this.#running.ended.promise;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#interrupt('queued');
    await this.#stop('interrupted');
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new UserError('The engine is stopping. Try again in a moment.');
  }

  #interrupt(status: 'queued' | 'running'): void {
    for (const { id } of this.#jobs.withStatus(status)) this.#jobs.update(id, { status: 'interrupted' });
  }

  #halt(id: string, status: Halted): void {
    const progress = { stage: 'Starting', ...this.#jobs.get(id).progress, detail: 'paused' };
    this.#jobs.update(id, status === 'paused' ? { status, progress } : { status, finishedAt: now() });
  }

  async #stop(as: Halted): Promise<void> {
    const running = this.#running;
    if (!running) return;
    running.stoppedAs ??= as;
    running.controller.abort();
    await running.ended.promise;
  }

  #advance(): void {
    if (this.#running || this.#closed) return;
    const [job] = this.#jobs.withStatus('queued');
    if (!job) return;
    const running: Running = {
      id: job.id,
      controller: new AbortController(),
      ended: Promise.withResolvers(),
    };
    this.#running = running;
    void this.#run(running).finally(() => {
      this.#running = undefined;
      running.ended.resolve();
      this.#advance();
    });
  }

  async #run(running: Running): Promise<void> {
    const { id } = running;
    try {
      const job = this.#jobs.update(id, { status: 'running', startedAt: now() });
      let result: unknown;
      {
        using context = this.#contextOf(job, running.controller.signal);
        result = await this.#work(job, context);
      }
      this.#jobs.succeed(id, result);
    } catch (error) {
      if (running.stoppedAs) {
        this.#halt(id, running.stoppedAs);
        return;
      }
      if (!(error instanceof UserError || isDiskFull(error))) console.error(error);
      const cause = isDiskFull(error)
        ? `The disk is full. Make room, and resume the job. (${messageOf(error)})`
        : messageOf(error);
      this.#jobs.update(id, { status: 'failed', error: cause, finishedAt: now() });
    }
  }

  #contextOf(job: Job, signal: AbortSignal): JobContext & Disposable {
    const warnings = new Set(job.warnings);
    let progress: Progress | null = job.progress;
    let timer: NodeJS.Timeout | undefined;
    let over = false;
    const store = () => {
      clearTimeout(timer);
      timer = undefined;
      this.#jobs.update(job.id, { progress, warnings: [...warnings] });
    };
    const storeSoon = () => void (timer ??= setTimeout(store, PROGRESS_MS));
    return {
      signal,
      progress(next) {
        if (over) return;
        const newStage = next.stage !== progress?.stage;
        progress = next;
        if (newStage) store();
        else storeSoon();
      },
      warn(message) {
        if (over) return;
        warnings.add(
          warnings.size < MAX_WARNINGS ? message : `Warnings after the first ${MAX_WARNINGS} are left out.`,
        );
        storeSoon();
      },
      [Symbol.dispose]() {
        over = true;
        store();
      },
    };
  }
}
