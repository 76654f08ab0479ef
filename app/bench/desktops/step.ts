import type { Desktop } from '../../desktop/desktop.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import type { JobContext } from '../../model/job.ts';
import { EDITOR_LAUNCHER } from '../../packs/family.ts';
import { launch, write } from '../../packs/steps.ts';
import type { Benchmark } from '../benchmark.ts';
import { median, quantile } from '../figures.ts';
import { BASELINE, CuaPeer, openPeerPool, OsworldPeer } from './peers.ts';

const ROUNDS = 40;
const WARM_UP = 3;
const PATIENCE_MS = 10_000;
const FILE = '/home/user/Documents/notes.txt';
const LINE =
  'The harbour office opens at nine, and the ferry leaves at half past ten on every day but Sunday.\n';

export const EDITOR_SETUP = [write(FILE, `\n${LINE.repeat(30)}`), launch(EDITOR_LAUNCHER, FILE)];

interface Side {
  type(text: string): Promise<void>;
  screen(): Promise<Uint8Array>;
}

/** From the key until the side holds a PNG that differs from the one before. `whole`: it is the settled screen. */
async function stepOf(side: Side, desktop: Desktop, letter: string): Promise<{ ms: number; whole: boolean }> {
  const before = await side.screen();
  const began = performance.now();
  await side.type(letter);
  let png = await side.screen();
  while (Buffer.compare(png, before) === 0) {
    if (performance.now() - began > PATIENCE_MS) throw new UserError('A key had no effect on the screen.');
    png = await side.screen();
  }
  const ms = performance.now() - began;
  await desktop.settle();
  return { ms, whole: Buffer.compare(png, await side.screen()) === 0 };
}

async function inTurns(sides: Map<string, Side>, desktop: Desktop, job: JobContext) {
  const steps: { name: string; ms: number; whole: boolean }[] = [];
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    job.progress({ stage: 'Timing', done: Math.max(0, round), total: ROUNDS });
    for (const [name, side] of sides) {
      job.signal.throwIfAborted();
      const step = await stepOf(side, desktop, 'abcdefgh'.at(round % 8) ?? '');
      if (round >= 0) steps.push({ name, ...step });
    }
    await desktop.act({ type: 'key', keys: 'Down' });
  }
  return (name: string) => {
    const own = steps.filter((step) => step.name === name);
    const times = own.map(({ ms }) => ms);
    return { ms: median(times), p90: quantile(times, 0.9), whole: own.filter(({ whole }) => whole).length };
  };
}

/** Milliseconds for one key in the editor and a PNG that shows it. All sides take turns on one desktop. */
export const benchStep: Benchmark = async (_services, job, { setup }) => {
  let withCua = true;
  await using pool = await openPeerPool(setup, { size: 1, withCua }).catch((error: unknown) => {
    job.signal.throwIfAborted();
    job.warn(`cua's server is left out. ${messageOf(error)}`);
    withCua = false;
    return openPeerPool(setup, { size: 1 });
  });
  await using lease = await pool.lease({ signal: job.signal });
  const { desktop } = lease;
  await desktop.setUp(EDITOR_SETUP);
  using osworld = await OsworldPeer.start(pool, lease);
  using cua = withCua ? await CuaPeer.start(pool, lease) : undefined;
  const sides = new Map<string, Side>();
  sides.set('ours', {
    type: (text) => desktop.input({ type: 'type', text }),
    screen: async () => (await desktop.screen()).png,
  });
  sides.set('baseline', {
    type: (text) => osworld.act({ type: 'type', text }),
    screen: () => osworld.screen(),
  });
  if (cua) sides.set('cua', cua);

  const figuresOf = await inTurns(sides, desktop, job);
  const [ours, baseline] = [figuresOf('ours'), figuresOf('baseline')];
  const line = (name: string, { ms, p90, whole }: typeof ours) =>
    `${name}: ${ms.toFixed(1)} ms, ${p90.toFixed(1)} at the 90th percentile. ${whole} of ${ROUNDS} PNGs showed the whole effect.`;
  return {
    ours: ours.ms,
    baseline: baseline.ms,
    ratio: baseline.ms / ours.ms,
    unit: 'ms',
    steps: ROUNDS,
    sides: Object.fromEntries(sides.keys().map((name) => [name, figuresOf(name)])),
    lines: [
      line('Proofdesk', ours),
      line(`The baseline, ${BASELINE}`, baseline),
      ...(cua ? [line("cua's computer server", figuresOf('cua'))] : []),
      `A step is ${(baseline.ms / ours.ms).toFixed(1)} times as fast as the baseline's.`,
    ],
  };
};
