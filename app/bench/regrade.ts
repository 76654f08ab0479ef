import { replayEpisode } from '../audit/regrade-replay.ts';
import { regrade } from '../audit/regrade.ts';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import { tally } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import { referenceAgent } from '../policy/reference.ts';
import { forEachDesktop } from '../rollout/batch.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { Workspace } from '../store/workspace.ts';
import type { Benchmark } from './benchmark.ts';
import { timed } from './figures.ts';
import { draftTasks } from './tasks.ts';

const TASKS_PER_FAMILY = 2;

/** Seconds to regrade real episodes under repaired verifiers, against seconds to replay them on the whole pool. */
export const benchRegrade: Benchmark = async (services, job, { seed }) => {
  const { workspace, pool } = services;
  const tasks = await draftTasks(services, job, { seed, perFamily: TASKS_PER_FAMILY });
  const episodes = await play(services, job, tasks.map(tooLenient));
  for (const task of tasks) workspace.tasks.add({ ...task, version: 2 });

  // A new connection has read nothing yet. That the versions are unproven is no news, so warnings are dropped.
  const regraded = await timed(async () => {
    using cold = Workspace.open(workspace.dir);
    return await regrade(cold, {
      signal: job.signal,
      progress: (progress) => job.progress(progress),
      warn() {},
    });
  });
  const replayed = await timed(() =>
    onEveryDesktop(services, job, 'Replaying', episodes, (episode, signal) =>
      replayEpisode(services, episode, workspace.tasks.get(episode.task), signal),
    ),
  );

  const statusOf = (id = '') => workspace.episodes.get(id).outcome.status;
  const differing = replayed.value.filter(({ group, outcome }) => statusOf(group) !== outcome.status);
  if (differing.length > 0 || regraded.value.episodes !== episodes.length) {
    const cases = differing.map(
      ({ task, group, outcome }) => `${task} (${statusOf(group)}, replayed ${outcome.status})`,
    );
    throw new UserError(
      `The two ways do not agree, so their times mean nothing. ${regraded.value.episodes} of ${episodes.length} episodes were regraded, and ${differing.length} differ. ${cases.join(', ')}`,
    );
  }
  const { pass, fail } = tally(episodes.map(({ id }) => statusOf(id)));
  const { changed } = regraded.value;
  const [ours, baseline] = [regraded.ms / 1000, replayed.ms / 1000];
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'seconds',
    episodes: episodes.length,
    tasks: tasks.length,
    changed,
    pass,
    fail,
    desktops: pool.size,
    lines: [
      `${episodes.length} episodes of ${tasks.length} tasks. ${changed} flipped; ${pass} now pass and ${fail} fail, by both ways.`,
      `Regrading: ${ours.toFixed(3)} s`,
      `Replaying on ${pool.size} desktops: ${baseline.toFixed(1)} s`,
      `Regrading is ${(baseline / ours).toFixed(0)} times as fast.`,
    ],
  };
};

/** The fault to be repaired: one check or guard that passes is enough. */
function tooLenient(task: Task): Task {
  const { nodes, root } = task.verifier;
  const loosened = nodes.map((node) =>
    node.id === root && node.type === 'combine' ? { ...node, op: 'any' as const } : node,
  );
  return { ...task, verifier: { nodes: loosened, root } };
}

/** Each task is solved once, and left once a step short of that. No two episodes are the same. */
async function play(services: Services, job: JobContext, tasks: readonly Task[]): Promise<Episode[]> {
  for (const task of tasks) services.workspace.tasks.add(task);
  const plays = tasks.flatMap((task) => {
    const steps = task.solutions[0]?.steps ?? [];
    return [
      { task, policy: 'reference', agent: referenceAgent({ steps }) },
      { task, policy: 'unfinished', agent: referenceAgent({ steps: steps.slice(0, -1) }) },
    ];
  });
  const episodes = await onEveryDesktop(services, job, 'Playing episodes', plays, (one, signal) =>
    runEpisode(services, { ...one, purpose: 'rollout', signal }),
  );
  const whole = episodes.filter(({ end }) => end);
  if (whole.length < episodes.length)
    job.warn(`${episodes.length - whole.length} episodes broke off and are left out.`);
  if (whole.length === 0) throw new UserError('No episode could be played. Run "proofdesk doctor".');
  return whole;
}

async function onEveryDesktop<T>(
  services: Services,
  job: JobContext,
  stage: string,
  items: readonly T[],
  run: (item: T, signal: AbortSignal) => Promise<Episode>,
): Promise<Episode[]> {
  const episodes: Episode[] = [];
  await forEachDesktop(services, items, job.signal, async (item, signal) => {
    episodes.push(await run(item, signal));
    job.progress({ stage, done: episodes.length, total: items.length });
  });
  return episodes;
}
