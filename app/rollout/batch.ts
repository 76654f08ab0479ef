import pLimit from 'p-limit';
import type { Agent } from '../model/agent.ts';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import { runEpisode } from './episode.ts';
import type { PlayServices } from './services.ts';

/** After this many episodes in a row that the policy spoilt, it will spoil the rest too. */
const MOST_SPOILT_IN_A_ROW = 8;

export interface BatchEpisode {
  id: string;
  task: string;
  outcome: Outcome['status'];
  score: number | null;
  /** Why the episode is invalid. */
  cause?: string;
  /** A person took the desktop over, so the episode counts in no rate. */
  touched?: true | undefined;
}

export interface BatchOptions {
  policy: string;
  agentFor(task: Task): Agent;
  /** Whether an agent's error ends the batch. The episodes under way are then not stored, and a resumed batch plays them. */
  isFatal?(error: unknown): boolean;
  /** Its end also ends the batch. */
  lost?: AbortSignal | undefined;
  repeat: number;
  /** Left out, every task that is proven on the pool's image. */
  tasks?: readonly Task[];
  /** Episodes of an earlier attempt at this batch, which are not run again. */
  done?: readonly BatchEpisode[];
  onEpisode?(summary: BatchEpisode, episode: Episode): void;
}

/** Runs each task `repeat` times, each on a fresh desktop. */
export async function runBatch(
  services: PlayServices,
  job: JobContext,
  options: BatchOptions,
): Promise<BatchEpisode[]> {
  const episodes = [...(options.done ?? [])];
  const done = Map.groupBy(episodes, ({ task }) => task);
  const tasks = options.tasks ?? services.workspace.tasks.proven(services.pool.images);
  const waiting = Array.from({ length: options.repeat }, (_, round) =>
    tasks.filter(({ id }) => (done.get(id)?.length ?? 0) <= round),
  ).flat();
  const total = episodes.length + waiting.length;
  const report = () => job.progress({ stage: 'Running episodes', done: episodes.length, total });
  let spoilt = 0;

  report();
  using _expected = services.pool.expect?.(waiting);
  await forEachDesktop(services, waiting, job.signal, async (task, signal) => {
    const episode = await play(services, task, options, signal);
    const summary = summarise(episode);
    episodes.push(summary);
    options.onEpisode?.(summary, episode);
    report();
    const { outcome } = episode;
    if (outcome.status !== 'invalid') spoilt = 0;
    else if (['policy-error', 'timed-out'].includes(outcome.cause) && ++spoilt >= MOST_SPOILT_IN_A_ROW)
      throw new UserError(
        `${options.policy} spoilt ${spoilt} episodes in a row. The last: ${outcome.detail}`,
      );
  });
  return episodes;
}

function play(
  services: PlayServices,
  task: Task,
  options: BatchOptions,
  outer: AbortSignal,
): Promise<Episode> {
  const fatal = new AbortController();
  const own = options.agentFor(task);
  const agent: Agent = {
    ...own,
    next: (observation, signal) =>
      own.next(observation, signal).catch((error: unknown) => {
        if (options.isFatal?.(error)) fatal.abort(error);
        throw error;
      }),
  };
  const signal = AbortSignal.any([outer, fatal.signal, options.lost ?? outer]);
  return runEpisode(services, { task, agent, policy: options.policy, purpose: 'rollout', signal });
}

/** Keeps every desktop busy. The first error stops the rest, and is thrown only once they have all ended. */
export async function forEachDesktop<T>(
  { pool }: PlayServices,
  items: readonly T[],
  outer: AbortSignal,
  work: (item: T, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([outer, failure.signal]);
  await pLimit(pool.size).map(items, async (item) => {
    if (!signal.aborted) await work(item, signal).catch((error: unknown) => failure.abort(error));
  });
  signal.throwIfAborted();
}

function summarise({ id, task, outcome, touched }: Episode): BatchEpisode {
  return outcome.status === 'invalid'
    ? { id, task, outcome: 'invalid', score: null, cause: `${outcome.cause}: ${outcome.detail}`, touched }
    : { id, task, outcome: outcome.status, score: outcome.score, touched };
}
