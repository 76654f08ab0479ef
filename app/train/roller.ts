import type { LimitFunction } from 'p-limit';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import { Random } from '../model/random.ts';
import type { Times } from '../model/run.ts';
import type { Task } from '../model/task.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { finishAll } from './finish-all.ts';
import type { Attempt, Played } from './groups.ts';
import type { Learner } from './learner.ts';
import type { TrainingRun } from './run-state.ts';
import type { Turn } from './trainable.ts';

interface Parts {
  learner: Learner;
  /** Episodes wait here and not in the pool, so that waiting is not timed as set-up. */
  desktops: LimitFunction;
  signal: AbortSignal;
}

/** Makes the function that rolls out the sampler's next group. The policy is told the instruction and no more. */
export function groupRoller(services: Services, run: TrainingRun, { learner, desktops, signal }: Parts) {
  const { seed, temperature, maxInvalidInARow } = run.settings;
  const begunAt = learner.totals.groups;
  let groups = 0;
  let invalidInARow = 0;

  const attempt = async (task: Task, group: string, random: Random): Promise<Attempt> => {
    signal.throwIfAborted();
    const turns: Turn[] = [];
    const began = performance.now();
    let firstTurn: number | undefined;
    const agent = learner.trainee.agent(task.instruction, {
      temperature,
      random,
      onTurn(turn) {
        firstTurn ??= performance.now() - began;
        turns.push(turn);
      },
    });
    const options = { task, agent, policy: run.id, run: run.id, group, recycle: true, signal };
    const episode = await runEpisode(services, { ...options, purpose: 'training' });
    if (episode.touched) return { episode, turns };

    const times = timesOf(episode, { firstTurn, end: performance.now() - began });
    services.workspace.runs.history.addTimes(run.id, times);
    const { outcome } = episode;
    // A lost host ends all of its episodes at once, and the pool itself gives up when no host is left.
    if (outcome.status === 'invalid' && outcome.host) return { episode, turns };
    invalidInARow = outcome.status === 'invalid' ? invalidInARow + 1 : 0;
    if (outcome.status === 'invalid' && invalidInARow >= maxInvalidInARow) {
      throw new UserError(
        `Run ${run.id} stopped after ${invalidInARow} invalid episodes in a row, and can be resumed. ` +
          `The last was ${outcome.cause}: ${outcome.detail}`,
      );
    }
    return { episode, turns };
  };

  return async (): Promise<Played> => {
    const { task, size } = learner.next();
    const [id, number] = [crypto.randomUUID(), groups++];
    const randomFor = (member: number) => new Random(`${seed}:${begunAt}:${number}:${member}`);
    const lease = { setup: task.setup, layers: task.layers, recycle: true };
    using _expected = services.pool.expect(Array.from({ length: size }, () => lease));
    const members = Array.from({ length: size }, (_, member) =>
      desktops(attempt, task, id, randomFor(member)),
    );
    return { id, task, attempts: await finishAll(members) };
  };
}

/** Divides an episode's time, given the milliseconds from asking for a desktop to the first decision and to the end. */
export function timesOf(
  { steps }: Pick<Episode, 'steps'>,
  { firstTurn, end }: { firstTurn: number | undefined; end: number },
): Times {
  const first = steps[0]?.timing;
  const setup =
    first && firstTurn !== undefined ? Math.max(0, firstTurn - first.observeMs - first.decideMs) : end;
  const sum = (part: 'observeMs' | 'decideMs' | 'actMs') =>
    steps.reduce((total, { timing }) => total + timing[part], 0);
  const [observe, decide, act] = [sum('observeMs'), sum('decideMs'), sum('actMs')];
  const grade = Math.max(0, end - setup - observe - decide - act);
  return {
    setup: setup / 1000,
    observe: observe / 1000,
    decide: decide / 1000,
    act: act / 1000,
    grade: grade / 1000,
  };
}
