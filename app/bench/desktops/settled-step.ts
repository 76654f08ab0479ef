import { setTimeout as sleep } from 'node:timers/promises';
import type { DesktopPool } from '../../desktop/pool.ts';
import type { InputAction } from '../../model/action.ts';
import type { Task } from '../../model/task.ts';
import { forEachDesktop } from '../../rollout/batch.ts';
import type { Benchmark } from '../benchmark.ts';
import { median, quantile, timed } from '../figures.ts';
import { draftTasks, solverOf } from '../tasks.ts';
import { BASELINE, openPeerPool, OsworldPeer } from './peers.ts';

const LATER_MS = 2000;

/** Follows a task's solution. With `waits`, each screen is compared with the one that comes two seconds later. */
async function follow(pool: DesktopPool, task: Task, signal: AbortSignal, waits: boolean) {
  await using lease = await pool.lease({ signal });
  const { desktop } = lease;
  await desktop.setUp(task.setup);
  const agent = solverOf(task);
  const steps: { action: InputAction; ms: number; differs: boolean }[] = [];
  for (;;) {
    const { action } = await agent.next(await desktop.observe(), signal);
    if (action.type === 'stop' || action.type === 'give-up') return steps;
    const { value: seen, ms } = await timed(async () => {
      await desktop.act(action);
      return desktop.screen();
    });
    if (waits) await sleep(LATER_MS, undefined, { signal });
    steps.push({
      action,
      ms,
      differs: waits && Buffer.compare(seen.png, (await desktop.screen()).png) !== 0,
    });
  }
}

async function repeatOnBaseline(pool: DesktopPool, task: Task, actions: InputAction[], signal: AbortSignal) {
  await using lease = await pool.lease({ signal });
  await lease.desktop.setUp(task.setup);
  using peer = await OsworldPeer.start(pool, lease);
  await peer.screen();
  const times = [];
  for (const action of actions) {
    times.push((await timed(() => peer.act(action).then(() => peer.screen()))).ms);
    // Untimed, so that its next action meets the screen that ours met.
    await lease.desktop.settle();
  }
  return times;
}

/** Milliseconds for an action of a reference solution, the wait until it has settled, and a PNG. */
export const benchSettledStep: Benchmark = async (services, job, { seed, setup }) => {
  const [ourTimes, theirTimes]: [number[], number[]] = [[], []];
  {
    await using pool = await openPeerPool(setup, { size: 1 });
    const tasks = await draftTasks({ pool }, job, { seed, perFamily: 1 });
    for (const [done, task] of tasks.entries()) {
      job.progress({ stage: 'Timing', done, total: tasks.length });
      const steps = await follow(pool, task, job.signal, false);
      const actions = steps.map(({ action }) => action);
      ourTimes.push(...steps.map(({ ms }) => ms));
      theirTimes.push(...(await repeatOnBaseline(pool, task, actions, job.signal)));
    }
  }

  // With the whole pool at work, since load is what makes settling hard.
  const tasks = await draftTasks(services, job, { seed, perFamily: 3 });
  const compared: { task: string; action: InputAction; differs: boolean }[] = [];
  let done = 0;
  await forEachDesktop(services, tasks, job.signal, async (task, signal) => {
    for (const step of await follow(services.pool, task, signal, true))
      compared.push({ task: task.id, ...step });
    job.progress({ stage: 'Comparing screens', done: ++done, total: tasks.length });
  });

  const [ours, baseline] = [median(ourTimes), median(theirTimes)];
  const differing = compared.filter(({ differs }) => differs).map(({ task, action }) => ({ task, action }));
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'ms',
    steps: ourTimes.length,
    p90: quantile(ourTimes, 0.9),
    compared: compared.length,
    differingRate: differing.length / compared.length,
    differing,
    lines: [
      `A settled step: ${ours.toFixed(1)} ms over ${ourTimes.length} actions, ${quantile(ourTimes, 0.9).toFixed(0)} at the 90th percentile.`,
      `An unsettled step of ${BASELINE}: ${baseline.toFixed(1)} ms, ${(baseline / ours).toFixed(1)} times as long.`,
      `${differing.length} of ${compared.length} screens differed from the one 2 s later.`,
    ],
  };
};
