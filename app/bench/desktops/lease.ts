import { setTimeout as sleep } from 'node:timers/promises';
import { ensureEngine } from '../../desktop/engine.ts';
import { ensureImage } from '../../desktop/image.ts';
import { DesktopPool } from '../../desktop/pool.ts';
import { Container } from '../../desktop/container.ts';
import { ContainerDesktop, type Desktop } from '../../desktop/desktop.ts';
import type { Task } from '../../model/task.ts';
import type { Benchmark } from '../benchmark.ts';
import { median, timed } from '../figures.ts';
import { draftTasks } from '../tasks.ts';

/** The episode before, during which the pool gets ready. It is short for a model's. */
const EPISODE_MS = 3000;

/** Milliseconds from asking for a desktop until its task is set up and its first screen is in hand. */
export const benchLease: Benchmark = async (_services, job, { seed, setup }) => {
  const { signal } = job;
  const docker = await ensureEngine(setup);
  const image = await ensureImage(docker, setup);
  await using pool = await DesktopPool.open({ docker, image, size: 1 });
  const tasks = await draftTasks({ pool }, job, { seed, perFamily: 1 });

  async function firstScreen(desktop: Desktop, task: Task, isSetUp = false): Promise<void> {
    if (!isSetUp) await desktop.setUp(task.setup);
    await desktop.screen();
  }

  async function cold(task: Task): Promise<number> {
    const began = performance.now();
    const container = await Container.start(docker, image);
    await using _removal = { [Symbol.asyncDispose]: () => container.remove() };
    await firstScreen(await ContainerDesktop.open(container, image, false), task);
    return performance.now() - began;
  }

  async function warm(task: Task, isExpected: boolean): Promise<number> {
    using _expected = pool.expect(isExpected ? [task] : []);
    await sleep(isExpected ? EPISODE_MS : EPISODE_MS / 3, undefined, { signal });
    const { value: lease, ms } = await timed(() => pool.lease({ setup: task.setup, signal }));
    await using _lease = lease;
    return ms + (await timed(() => firstScreen(lease.desktop, task, lease.isSetUp))).ms;
  }

  async function medianOf(stage: string, take: (task: Task) => Promise<number>): Promise<number> {
    const times = [];
    for (const [done, task] of tasks.entries()) {
      job.progress({ stage, done, total: tasks.length });
      times.push(await take(task));
    }
    return median(times);
  }
  const unexpected = await medianOf('Unexpected tasks', (task) => warm(task, false));
  const ours = await medianOf('Expected tasks', (task) => warm(task, true));
  const baseline = await medianOf('Cold starts', cold);
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'ms',
    tasks: tasks.length,
    unexpected,
    lines: [
      `A cold start: ${baseline.toFixed(0)} ms.`,
      `A task that the pool expected, as in a batch or a group: ${ours.toFixed(1)} ms, ${(baseline / ours).toFixed(0)} times as fast.`,
      `A task that it did not expect: ${unexpected.toFixed(0)} ms, ${(baseline / unexpected).toFixed(1)} times as fast.`,
    ],
  };
};
