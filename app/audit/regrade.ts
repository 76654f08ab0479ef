import { setImmediate as breathe } from 'node:timers/promises';
import type { Episode } from '../model/episode.ts';
import type { JobContext } from '../model/job.ts';
import type { Task } from '../model/task.ts';
import type { Services } from '../rollout/services.ts';
import { type Grading, withGrading } from '../store/gradings.ts';
import { now } from '../store/sql.ts';
import type { Workspace } from '../store/workspace.ts';
import { assess, type Assessment, evidenceReader } from './regrade-episode.ts';
import { type Flip, flipOf, type Regrading, Skips } from './regrade-flips.ts';

/** Grading blocks the engine, so this often it stores what it has and lets other work in. */
const SLICE_MS = 100;

export interface RegradeOptions {
  task?: string | undefined;
  /** The version of `task` to grade with, in place of its newest. */
  version?: number | undefined;
  dryRun?: boolean | undefined;
  /** Lets a version that is not proven replace the outcomes of one that is. */
  unproven?: boolean | undefined;
  /** Allows replays. It is called only if one is needed. */
  desktops?: (() => Promise<Services>) | undefined;
  /** Called in the transaction that stores the flip. */
  onFlip?(flip: Flip): void;
}

interface Case {
  episode: Episode;
  current: Task;
  next: Task;
}

/** Grades stored episodes with their tasks' newest versions. Old outcomes are kept, and a second run changes nothing. */
export async function regrade(
  workspace: Workspace,
  job: JobContext,
  options: RegradeOptions = {},
): Promise<Regrading> {
  const ledger = new Ledger(workspace, options);
  const attempts = workspace.episodes.attempts(options.task);
  const lacking: { id: string; version: number }[] = [];
  let [done, sliceBegan] = [0, performance.now()];
  job.progress({ stage: 'Regrading', done, total: attempts.length });

  for (const [task, own] of Map.groupBy(attempts, (attempt) => attempt.task)) {
    const next = workspace.tasks.find(task, options.version);
    const versions = new Map([[next?.version, next]]);
    const read = evidenceReader(workspace.blobs);
    for (const { id } of own) {
      const episode = workspace.episodes.get(id);
      const current = versions.get(episode.taskVersion) ?? workspace.tasks.find(task, episode.taskVersion);
      versions.set(episode.taskVersion, current);
      if (next && current) {
        const one = { episode, current, next };
        const assessment = vetted(workspace, job, options, one, assess(episode, current, next, read));
        const replay = options.desktops && 'why' in assessment && assessment.why === 'needs-evidence';
        if (replay) lacking.push({ id, version: next.version });
        else ledger.add(one, assessment);
      } else {
        ledger.skips.add(episode, { why: 'other-task', detail: 'The workspace does not hold the task.' });
      }
      done += 1;
      if (performance.now() - sliceBegan < SLICE_MS) continue;
      ledger.store();
      job.progress({ stage: 'Regrading', done, total: attempts.length });
      await breathe();
      job.signal.throwIfAborted();
      sliceBegan = performance.now();
    }
  }
  ledger.store();
  if (options.desktops && lacking.length > 0) await replayAll(await options.desktops(), job, lacking, ledger);
  return ledger.result();
}

/** A version that has not passed its proof must not quietly overrule one that has. */
function vetted(
  { tasks }: Workspace,
  job: JobContext,
  { unproven }: RegradeOptions,
  { current, next }: Case,
  assessment: Assessment,
): Assessment {
  const applies = !('why' in assessment) || assessment.why === 'needs-evidence';
  if (!applies || next.version === current.version) return assessment;
  const verdict = tasks.proof(next.id, next.version)?.verdict;
  if (verdict === 'proven') return assessment;
  const standing = verdict ? 'was rejected by its proof' : 'has not been proven';
  if (!unproven && tasks.proof(current.id, current.version)?.verdict === 'proven') {
    const detail = `Version ${next.version} ${standing}, so it does not replace the proven version ${current.version}.`;
    return { why: 'unproven', detail };
  }
  job.warn(`Version ${next.version} of ${next.id} is used, although it ${standing}.`);
  return assessment;
}

async function replayAll(
  services: Services,
  job: JobContext,
  lacking: readonly { id: string; version: number }[],
  ledger: Ledger,
): Promise<void> {
  const [{ forEachDesktop }, { replayForEvidence }] = await Promise.all([
    import('../rollout/batch.ts'),
    import('./regrade-replay.ts'),
  ]);
  const { episodes, tasks, blobs } = services.workspace;
  let done = 0;
  job.progress({ stage: 'Replaying', done, total: lacking.length });
  await forEachDesktop(services, lacking, job.signal, async ({ id, version }, signal) => {
    const episode = episodes.get(id);
    const next = tasks.get(episode.task, version);
    const one = { episode, current: tasks.get(episode.task, episode.taskVersion), next };
    const replay = await replayForEvidence(services, episode, one, signal);
    if ('why' in replay) ledger.add(one, replay);
    else {
      const completed = withGrading(episode, { taskVersion: version, outcome: episode.outcome, replay });
      ledger.add(one, assess(completed, next, next, evidenceReader(blobs)), replay);
      ledger.store();
    }
    job.progress({ stage: 'Replaying', done: ++done, total: lacking.length });
  });
}

/** What a regrading has found, and what it has yet to store. */
class Ledger {
  readonly skips = new Skips();
  readonly #workspace: Workspace;
  readonly #options: RegradeOptions;
  readonly #flips: Flip[] = [];
  #unstored: (Grading & { episode: string })[] = [];
  #storedFlips = 0;
  #graded = 0;

  constructor(workspace: Workspace, options: RegradeOptions) {
    this.#workspace = workspace;
    this.#options = options;
  }

  add({ episode, next }: Case, assessment: Assessment, replay?: Grading['replay']): void {
    if ('why' in assessment) return this.skips.add(episode, assessment);
    const { outcome } = assessment;
    const flip = flipOf(this.#workspace, episode, next.version, outcome);
    this.#graded += 1;
    if (flip) this.#flips.push(replay ? { ...flip, replay: replay.episode } : flip);
    if (flip || replay || next.version !== episode.taskVersion) {
      this.#unstored.push({
        episode: episode.id,
        taskVersion: next.version,
        outcome,
        createdAt: now(),
        replay,
      });
    }
  }

  store(): void {
    if (!this.#options.dryRun) {
      this.#workspace.episodes.addGradings(this.#unstored, () => {
        for (const flip of this.#flips.slice(this.#storedFlips)) this.#options.onFlip?.(flip);
      });
    }
    this.#unstored = [];
    this.#storedFlips = this.#flips.length;
  }

  result(): Regrading {
    const flips = this.#flips;
    return { episodes: this.#graded, changed: flips.length, flips, skipped: this.skips.list() };
  }
}
