import { freemem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from 'playwright';
import type { BenchResult } from '../bench/benchmark.ts';
import { megabytesOf, Typists } from '../bench/desktops/crowding.ts';
import { openPeerPool, OsworldPeer } from '../bench/desktops/peers.ts';
import { median, sum } from '../bench/figures.ts';
import { MEGABYTE } from '../bench/heap.ts';
import { stopwatchOn } from '../bench/stopwatch.ts';
import { draftTasks } from '../bench/tasks.ts';
import { ensureEngine } from '../desktop/engine.ts';
import { openLocalPool } from '../desktop/pool-chosen.ts';
import { signInUrl } from '../engine/address.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import type { Task } from '../model/task.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { defaultSetupContext, type SetupContext } from '../setup/context.ts';
import { ensureWorkbench } from '../setup/workbench.ts';
import { connectLocal } from './connection.ts';
import type { Invocation } from './invocation.ts';

const DESKTOPS = 100;
const NEEDED_BYTES = 10_000 * MEGABYTE;
const WATCH_MS = 30_000;
const VISITS = 5;

/** The second desktop is the one that counts, since the first is charged for the image's files. */
async function baselineMegabytes(setup: SetupContext, task: Task): Promise<number> {
  const docker = await ensureEngine(setup);
  await using pool = await openPeerPool(setup, { size: 1 });
  async function measure(): Promise<number> {
    await using lease = await pool.lease({ signal: setup.signal });
    await lease.desktop.setUp(task.setup);
    using peer = await OsworldPeer.start(pool, lease);
    await peer.act({ type: 'type', text: 'word ' });
    await Promise.all([peer.screen(), peer.tree()]);
    return await megabytesOf(docker, lease.desktop.id);
  }
  await measure();
  return await measure();
}

function paintedTiles(page: Page): Promise<number> {
  return page.locator('[data-testid=live-screen] canvas').count();
}

/** Megabytes for each of 100 editor desktops that all step, while Chromium shows the wall. */
export async function benchDensity(
  invocation: Invocation,
  job: JobContext,
  { dir, seed }: { dir: string; seed: string },
): Promise<BenchResult> {
  if (process.platform === 'linux' && freemem() < NEEDED_BYTES)
    throw new UserError(`${DESKTOPS} desktops need ${NEEDED_BYTES / MEGABYTE / 1000} GB of free memory.`);
  const { signal } = job;
  const setup = defaultSetupContext(invocation);
  await ensureWorkbench(setup);
  const docker = await ensureEngine(setup);
  await using connection = await connectLocal({ ...invocation, workspace: dir });
  const engine = connection.host?.engine;
  await using pool = await openLocalPool(docker, setup, { size: DESKTOPS });
  const drafted = (await draftTasks({ pool }, job, { seed, perFamily: 1 })).find(
    ({ pack }) => pack === 'editor',
  );
  if (!engine || !drafted) throw new Error('The benchmark has no engine or no task.');
  const task = { ...drafted, maxSteps: 200 };
  engine.workspace.tasks.add(task);
  const baseline = await baselineMegabytes(setup, task);

  using _shown = engine.show(pool);
  await using browser = await chromium.launch({
    executablePath: await ensureChromium(setup),
    handleSIGINT: false,
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const timed = await stopwatchOn(page);
  const go = (to: string) => page.evaluate(`location.hash = ${JSON.stringify(to)}`);
  await page.goto(signInUrl(connection.address));
  await go('/desktops');

  const [freeBefore, began] = [freemem(), performance.now()];
  await using typists = new Typists({ workspace: engine.workspace, pool }, task, DESKTOPS, signal);
  for (let done = 0; done + typists.ended.length < DESKTOPS; done = typists.steps.filter(Boolean).length) {
    job.progress({ stage: 'Starting desktops', done, total: DESKTOPS });
    await sleep(500, undefined, { signal });
  }
  const startSeconds = (performance.now() - began) / 1000;

  job.progress({ stage: 'Watching the wall' });
  const before = [...typists.steps];
  await sleep(WATCH_MS, undefined, { signal });
  const taken = typists.steps.map((count, index) => count - (before[index] ?? 0));
  const hostMb = (freeBefore - freemem()) / MEGABYTE / DESKTOPS;
  const sizes = await Promise.all(pool.live().map(({ id }) => megabytesOf(docker, id)));
  const tiles = await paintedTiles(page);
  const visits = [];
  for (let visit = 0; visit < VISITS; visit++) {
    visits.push((await timed(() => go(`/tasks?search=${visit}`))).pageMs);
    await go('/desktops');
    await sleep(3000, undefined, { signal });
  }
  await typists[Symbol.asyncDispose]();
  signal.throwIfAborted();

  const failed = DESKTOPS - typists.ended.filter(({ outcome }) => outcome.status !== 'invalid').length;
  const ours = sum(sizes) / sizes.length;
  const stepsPerSecond = sum(taken) / (WATCH_MS / 1000);
  const [fewestSteps, pageMs] = [Math.min(...taken), median(visits)];
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'MB',
    desktops: sizes.length,
    failed,
    hostMb,
    startSeconds,
    stepsPerSecond,
    fewestSteps,
    tiles,
    pageMs,
    lines: [
      `${sizes.length} desktops were stepping after ${startSeconds.toFixed(0)} s. ${failed} did not start or were lost.`,
      `Each takes ${ours.toFixed(1)} MB, against ${baseline.toFixed(1)} MB with the baseline's server. This machine's free memory fell by ${hostMb.toFixed(1)} MB for each.`,
      `Together they took ${stepsPerSecond.toFixed(1)} steps a second, and the slowest took ${fewestSteps} in ${WATCH_MS / 1000} s.`,
      `The wall showed ${tiles} live screens. Going from it to the tasks took ${pageMs.toFixed(0)} ms.`,
    ],
  };
}
