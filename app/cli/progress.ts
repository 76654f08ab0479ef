import type { Job } from '../model/job-record.ts';
import { note, printable } from './invocation.ts';

/** Where output is a log and not a terminal, a stage's count is repeated at most this often. */
const LOG_MS = 5000;

export function describeProgress({ status, progress }: Pick<Job, 'status' | 'progress'>): string {
  if (status === 'queued') return 'Waiting for an earlier job';
  if (!progress) return '';
  const { stage, done, total, detail } = progress;
  const count =
    done === undefined ? '' : ` ${Math.floor(done)}${total === undefined ? '' : `/${Math.ceil(total)}`}`;
  return `${stage}${count}${detail ? `: ${detail}` : ''}`;
}

/** Shows a job's progress and warnings on standard error. */
export class ProgressDisplay implements Disposable {
  #line = '';
  #stage: string | undefined;
  #shownAt = 0;
  #warnings = 0;
  /** Whether the cursor is at the end of a line that the next count may overwrite. */
  #open = false;

  show(job: Pick<Job, 'status' | 'progress' | 'warnings'>): void {
    for (const warning of job.warnings.slice(this.#warnings)) {
      this.#endLine();
      note(`Warning: ${warning}`);
    }
    this.#warnings = job.warnings.length;

    const line = describeProgress(job);
    if (line === '' || line === this.#line) return;
    const counting = job.progress?.done !== undefined;
    const continues = counting && job.progress?.stage === this.#stage;
    const { isTTY, columns } = process.stderr;
    if (continues && !isTTY && job.status === 'running' && performance.now() - this.#shownAt < LOG_MS) return;
    if (!continues) this.#endLine();
    if (counting && isTTY) {
      process.stderr.write(
        `\r${printable(line)
          .replaceAll('\n', ' ')
          .slice(0, (columns || 80) - 1)}\x1b[K`,
      );
      this.#open = true;
    } else note(line);
    this.#line = line;
    this.#stage = job.progress?.stage;
    this.#shownAt = performance.now();
  }

  [Symbol.dispose](): void {
    this.#endLine();
  }

  #endLine(): void {
    if (this.#open) process.stderr.write('\n');
    this.#open = false;
  }
}
