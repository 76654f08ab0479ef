import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright';
import type { BenchResult } from '../bench/benchmark.ts';
import { fillWithCopies } from '../bench/crowd.ts';
import { median } from '../bench/figures.ts';
import { stopwatchOn, type Timing } from '../bench/stopwatch.ts';
import { originOf, signInUrl } from '../engine/address.ts';
import type { JobContext } from '../model/job.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { ensureWorkbench } from '../setup/workbench.ts';
import { Workspace } from '../store/workspace.ts';
import { connectLocal, type Connection } from './connection.ts';
import type { Invocation } from './invocation.ts';
import { table } from './table.ts';

/** Each task has four episodes. */
const TASKS = { small: 250, large: 25_000 };
/** One more comes first, to warm up. */
const ROUNDS = 11;
/** Long enough for what an act set off in the background to end. */
const REST_MS = 300;

/** Gives a function that goes once through the acts, in a page that has fetched nothing yet. */
async function tourOf(
  browser: Browser,
  { api, address }: Required<Pick<Connection, 'api' | 'address'>>,
  seed: string,
) {
  const { id: task, pack, family } = (await api.tasks.list.query({ limit: 1 })).items[0] ?? {};
  const run = (await api.runs.list.query()).items.at(-1)?.id;
  const { id: queue } = await api.review.draw.mutate({ kind: 'sample', size: 3 * ROUNDS, seed });
  const addresses = {
    'Open the tasks': '/tasks',
    'Filter tasks by family': `/tasks?family=${family}`,
    'Filter tasks by proof': '/tasks?verdict=rejected',
    'Filter tasks by application': '/tasks?pack=files',
    // The hardest search: many tasks have the word, many are of the application, and none is both.
    'Search that application in vain': '/tasks?pack=files&search=save',
    'Search all tasks for that word': '/tasks?search=save',
    'Search tasks for an id': `/tasks?search=${task}`,
    'Open the episodes': '/episodes',
    'Filter episodes by purpose': '/episodes?purpose=evaluation',
    'Filter episodes by the oldest run': `/episodes?run=${run}`,
    'Filter episodes by run and application': `/episodes?run=${run}&pack=${pack}`,
    'Filter episodes by task': `/episodes?task=${task}`,
    'Filter episodes in vain': '/episodes?touched=yes',
    'Open a review queue': `/review/${queue}`,
  };
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const timed = await stopwatchOn(page);
  await page.goto(signInUrl(address));
  const go = (to: string) => () => page.evaluate(`location.hash = ${JSON.stringify(to)}`);
  const acts: [string, () => Promise<unknown>][] = [
    ...Object.entries(addresses).map(([act, to]): [string, () => Promise<unknown>] => [act, go(to)]),
    ['Label, and move to the next item', () => page.keyboard.press('3')],
  ];
  return async () => {
    await page.goto(`${originOf(address)}/#/nowhere`);
    await page.reload();
    await page.getByRole('heading', { level: 1 }).waitFor();
    const timings = [];
    for (const [act, perform] of acts) {
      await sleep(REST_MS);
      timings.push({ act, ...(await timed(perform)) });
    }
    await page.goto('about:blank');
    return timings;
  };
}

function medianOf(timings: Timing[] = [], part: keyof Timing): number {
  return median(timings.map((timing) => timing[part]));
}

/** Drives the workbench in Chromium, on a small and a large workspace in turns. The worst act is the result. */
export async function benchWorkbench(
  invocation: Invocation,
  job: JobContext,
  { dir, seed }: { dir: string; seed: string },
): Promise<BenchResult> {
  const setup = defaultSetupContext(invocation);
  await ensureWorkbench(setup);
  await using stack = new AsyncDisposableStack();
  // Playwright would otherwise end the process at Ctrl+C, and leave the workspaces behind.
  const browser = stack.use(
    await chromium.launch({ executablePath: await ensureChromium(setup), handleSIGINT: false }),
  );
  async function prepare(size: keyof typeof TASKS) {
    const folder = join(dir, size);
    {
      using workspace = Workspace.open(folder);
      await fillWithCopies(workspace, TASKS[size], seed, job);
    }
    const connection = stack.use(await connectLocal({ ...invocation, workspace: folder }));
    const { tasks, episodes } = await connection.api.summary.query();
    const timings: (Timing & { act: string })[] = [];
    return {
      tour: await tourOf(browser, connection, seed),
      holds: { tasks: tasks.total, episodes },
      timings,
    };
  }
  const [small, large] = [await prepare('small'), await prepare('large')];

  for (let round = 0; round <= ROUNDS; round++) {
    job.progress({ stage: 'Timing', done: round, total: ROUNDS + 1 });
    for (const { tour, timings } of [small, large]) {
      job.signal.throwIfAborted();
      const taken = await tour();
      if (round > 0) timings.push(...taken);
    }
  }

  const ofLarge = Map.groupBy(large.timings, ({ act }) => act);
  const acts = [...Map.groupBy(small.timings, ({ act }) => act)].map(([act, ofSmall]) => {
    const compared = (part: keyof Timing) => {
      const [smallMs, largeMs] = [medianOf(ofSmall, part), medianOf(ofLarge.get(act), part)];
      return { smallMs, largeMs, ratio: smallMs / largeMs };
    };
    return { act, ...compared('pageMs'), engine: compared('engineMs') };
  });
  const worst = acts.reduce((least, one) => (one.ratio < least.ratio ? one : least));
  const cells = ({ smallMs, largeMs, ratio }: (typeof worst)['engine']) => [
    smallMs.toFixed(1),
    largeMs.toFixed(1),
    ratio.toFixed(2),
  ];
  return {
    ours: worst.largeMs,
    baseline: worst.smallMs,
    ratio: worst.ratio,
    small: small.holds,
    large: large.holds,
    acts,
    lines: [
      ...[small, large].map(
        ({ holds }) =>
          `${holds === small.holds ? 'Small' : 'Large'}: ${holds.tasks} tasks and ${holds.episodes} episodes.`,
      ),
      ...table([
        ['Median ms', 'small', 'large', 'ratio', 'engine alone: small', 'large', 'ratio'],
        ...acts.map((one) => [one.act, ...cells(one), ...cells(one.engine)]),
      ]),
      `At worst, the small workspace takes ${worst.ratio.toFixed(2)} of the large one's time: ${worst.act}.`,
    ],
  };
}
