import { isDiskFull } from '../model/errors.ts';
import type { Job } from '../model/job-record.ts';
import type { JobRequest } from '../model/job-request.ts';
import { required } from './missing.ts';
import { newId, now, type Page, type PageRequest, type Sql } from './sql.ts';

const RETRY_MS = 1000;

export class Jobs {
  readonly #sql: Sql;
  /** Changes that found the disk full. They are shown at once, and stored when there is room. */
  readonly #unsaved = new Map<string, Job>();
  #retry: NodeJS.Timeout | undefined;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  create(request: JobRequest): Job {
    const job: Job = {
      id: newId('job'),
      kind: request.kind,
      status: 'queued',
      request,
      progress: null,
      warnings: [],
      run: (request.kind === 'train' ? request.resume : undefined) ?? null,
      error: null,
      createdAt: now(),
      startedAt: null,
      finishedAt: null,
    };
    this.#sql.run(
      'INSERT INTO jobs (id, status, body) VALUES (?, ?, ?)',
      job.id,
      job.status,
      JSON.stringify(job),
    );
    this.#sql.changed('jobs');
    return job;
  }

  get(id: string): Job {
    return (
      this.#unsaved.get(id) ??
      required(this.#sql.bodies<Job>('SELECT body FROM jobs WHERE id = ?', id)[0], `job ${id}`)
    );
  }

  update(id: string, changes: Partial<Omit<Job, 'id' | 'kind' | 'request' | 'createdAt'>>): Job {
    const job = { ...this.get(id), ...changes };
    this.#save(job);
    this.#sql.changed('jobs');
    if (job.run !== null && (changes.status ?? changes.run)) this.#sql.changed('runs');
    return job;
  }

  /** Records one finished piece of a job's work, so that a resumed job does only the rest. */
  addItem(id: string, item: unknown): void {
    this.#sql.run('INSERT INTO job_items (job, body) VALUES (?, ?)', id, JSON.stringify(item));
  }

  items<T>(id: string): T[] {
    return this.#sql.bodies('SELECT body FROM job_items WHERE job = ? ORDER BY rowid', id);
  }

  succeed(id: string, result: unknown): void {
    // A job that is cut off between these two is resumed, and stores its result again.
    this.#sql.run('INSERT OR REPLACE INTO job_results (job, body) VALUES (?, ?)', id, JSON.stringify(result));
    this.update(id, { status: 'succeeded', finishedAt: now() });
  }

  result(id: string): unknown {
    return required(
      this.#sql.bodies('SELECT body FROM job_results WHERE job = ?', id)[0],
      `result of job ${id}`,
    );
  }

  /** Oldest first. */
  withStatus(status: Job['status']): Job[] {
    const changed = JSON.stringify([...this.#unsaved.keys()]);
    return this.#current(
      this.#sql.bodies(
        'SELECT body FROM jobs WHERE status = ? OR id IN (SELECT value FROM json_each(?)) ORDER BY seq',
        status,
        changed,
      ),
    ).filter((job) => job.status === status);
  }

  /** The jobs that have worked on a run, oldest first. */
  ofRun(run: string): Job[] {
    return this.#current(
      this.#sql.bodies(`SELECT body FROM jobs WHERE body ->> '$.run' = ? ORDER BY seq`, run),
    );
  }

  list(request: PageRequest = {}, kind?: Job['kind']): Page<Job> {
    const { items, next } = this.#sql.page<{ body: string }>(
      'SELECT seq, body FROM jobs',
      'seq',
      [[`body ->> '$.kind' = ?`, kind]],
      request,
    );
    return { items: this.#current(items.map(({ body }) => JSON.parse(body) as Job)), next };
  }

  /** Tries once more to store what found the disk full. A job whose end is never stored counts as interrupted. */
  close(): void {
    for (const job of this.#unsaved.values()) this.#save(job);
    clearTimeout(this.#retry);
  }

  #current(stored: Job[]): Job[] {
    return stored.map((job) => this.#unsaved.get(job.id) ?? job);
  }

  #save(job: Job): void {
    try {
      this.#sql.run(
        'UPDATE jobs SET status = ?, body = ? WHERE id = ?',
        job.status,
        JSON.stringify(job),
        job.id,
      );
      this.#unsaved.delete(job.id);
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.#unsaved.set(job.id, job);
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined;
        for (const unsaved of this.#unsaved.values()) this.#save(unsaved);
      }, RETRY_MS).unref();
    }
  }
}
