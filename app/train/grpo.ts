import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import { Random } from '../model/random.ts';
import type { Task } from '../model/task.ts';
import type { Turn } from '../policy/compact/policy.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { evolveDuringGrpo } from './evolution.ts';
import { finishAll } from './finish-all.ts';
import type { Attempt } from './groups.ts';
import { Learner } from './learner.ts';
import type { Totals, TrainingRun } from './run-state.ts';
import { localLink, Trainer } from './trainer.ts';

const STAGE = 'GRPO';
const TIME_IS_UP = Symbol('time is up');

/**
 * Asynchronous GRPO, until the run's minutes are spent. Several lanes each roll out a group and hand it to the
 * learner, so the desktops stay busy while an update runs.
 */
export async function grpo(
  services: Services,
  job: JobContext,
  run: TrainingRun,
  { python, warmStart }: { python: string; warmStart: string },
): Promise<Totals & { checkpoint: string }> {
  const { workspace, pool } = services;
  const { minutes, checkpointSeconds, firstGroupSize, groupSize, groupsPerUpdate, maxStaleness } =
    run.settings;
  job.signal.throwIfAborted();
  const tasks = provenTasks(services, job, run);
  job.progress({ stage: STAGE, detail: 'starting the trainer' });
  await using trainer = new Trainer(localLink(python));
  await using learner = await Learner.open(workspace, run, trainer, {
    warmStart: workspace.runs.checkpoint(warmStart),
    tasks,
  });

  const halt = new AbortController();
  const signal = AbortSignal.any([job.signal, trainer.lost, halt.signal]);
  const rollOut = groupRoller(services, run, learner, signal);
  let savedAt = learner.totals.seconds;
  const lane = async () => {
    try {
      while (!signal.aborted) {
        await learner.learn(await rollOut());
        const { seconds, steps, episodes } = learner.totals;
        const detail = `${steps} updates, ${episodes} episodes`;
        job.progress({
          stage: STAGE,
          done: Math.floor(Math.min(seconds, minutes * 60)),
          total: Math.ceil(minutes * 60),
          detail,
        });
        if (seconds - savedAt < checkpointSeconds) continue;
        savedAt = seconds;
        await learner.save();
      }
    } catch (error) {
      halt.abort(error);
    }
  };

  // Enough groups to fill the pool and one to spare, but not so many that they go stale waiting for each other.
  const toFill = Math.ceil(pool.size / Math.min(firstGroupSize, groupSize)) + 1;
  const lanes = Math.min(toFill, Math.floor(maxStaleness / 2 + 1) * groupsPerUpdate);
  const deadline = setTimeout(() => halt.abort(TIME_IS_UP), Math.max(0, minutes * 60 - savedAt) * 1000);
  const quiet: JobContext = { signal, progress: () => {}, warn: (message) => job.warn(message) };
  const evolving = evolveDuringGrpo(services, quiet, run, (task) => learner.sampler.add(task)).catch(
    (error: unknown) => halt.abort(error),
  );
  await Promise.all([evolving, ...Array.from({ length: lanes }, lane)]);
  clearTimeout(deadline);

  const totals = learner.totals;
  const checkpoint = await learner.save();
  if (signal.reason !== TIME_IS_UP) throw signal.reason;
  if (totals.steps === 0) {
    job.warn(`GRPO made no update: none of its ${totals.groups} groups had rewards that differed.`);
  }
  return { ...totals, checkpoint };
}

/** Only a proven task trains, and the desktop image may have changed since the run began. */
function provenTasks({ workspace, pool }: Services, job: JobContext, run: TrainingRun): Task[] {
  const all = run.tasks('training');
  const proven = all.filter(({ id }) => {
    const proof = workspace.tasks.proof(id);
    return proof?.verdict === 'proven' && proof.image === pool.image;
  });
  if (proven.length === 0) {
    throw new UserError(
      `No training task of run ${run.id} is proven on the current desktop image. Start a new run.`,
    );
  }
  if (proven.length < all.length) {
    job.warn(
      `${all.length - proven.length} training tasks are not proven on the current desktop image, and are left out.`,
    );
  }
  return proven;
}

/** Makes the function that rolls out the sampler's next group. The policy is told the instruction and no more. */
function groupRoller(services: Services, run: TrainingRun, learner: Learner, signal: AbortSignal) {
  const { seed, temperature, maxInvalidInARow } = run.settings;
  const begunAt = learner.totals.groups;
  let groups = 0;
  let invalidInARow = 0;

  const attempt = async (task: Task, group: string, random: Random): Promise<Attempt> => {
    const turns: Turn[] = [];
    const agent = learner.policy.agent(task.instruction, {
      temperature,
      random,
      onTurn: (turn) => turns.push(turn),
    });
    const options = { task, agent, policy: run.id, run: run.id, group, recycle: true, signal };
    const episode = await runEpisode(services, { ...options, purpose: 'training' });
    const { outcome } = episode;
    invalidInARow = outcome.status === 'invalid' ? invalidInARow + 1 : 0;
    if (outcome.status === 'invalid' && invalidInARow >= maxInvalidInARow) {
      throw new UserError(
        `Run ${run.id} stopped after ${invalidInARow} invalid episodes in a row, and can be resumed. ` +
          `The last was ${outcome.cause}: ${outcome.detail}`,
      );
    }
    return { episode, turns };
  };

  return (): Promise<Attempt[]> => {
    const { task, size } = learner.sampler.next();
    const [group, number] = [crypto.randomUUID(), groups++];
    const randomFor = (member: number) => new Random(`${seed}:${begunAt}:${number}:${member}`);
    return finishAll(Array.from({ length: size }, (_, member) => attempt(task, group, randomFor(member))));
  };
}
