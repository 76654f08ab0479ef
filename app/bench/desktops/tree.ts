import type { Benchmark } from '../benchmark.ts';
import { median, timed } from '../figures.ts';
import { draftTasks } from '../tasks.ts';
import { BASELINE, openPeerPool, OsworldPeer } from './peers.ts';

const ROUNDS = 9;

/** Milliseconds for the accessibility tree with Calc open. The baseline's walk slows Calc down, so each has a desktop. */
export const benchTree: Benchmark = async (_services, job, { seed, setup }) => {
  await using pool = await openPeerPool(setup, { size: 2 });
  const tasks = await draftTasks({ pool }, job, { seed, perFamily: 1 });
  const steps = tasks.find(({ pack }) => pack === 'calc')?.setup ?? [];
  await using own = await pool.lease({ signal: job.signal });
  await using other = await pool.lease({ signal: job.signal });
  await Promise.all([own, other].map(({ desktop }) => desktop.setUp(steps)));
  using peer = await OsworldPeer.start(pool, other);

  const rounds = [];
  for (let round = -1; round < ROUNDS; round++) {
    job.progress({ stage: 'Timing', done: Math.max(0, round), total: ROUNDS });
    await Promise.all([own, other].map(({ desktop }) => desktop.finish()));
    const taken = {
      ours: await timed(() => own.desktop.observe()),
      baseline: await timed(() => peer.tree()),
    };
    if (round >= 0) rounds.push(taken);
  }
  const ours = median(rounds.map((round) => round.ours.ms));
  const baseline = median(rounds.map((round) => round.baseline.ms));
  const elements = {
    ours: rounds[0]?.ours.value.tree.length,
    baseline: rounds[0]?.baseline.value.match(/<[a-z]/gi)?.length,
  };
  return {
    ours,
    baseline,
    ratio: baseline / ours,
    unit: 'ms',
    elements,
    lines: [
      `Proofdesk: ${ours.toFixed(1)} ms for the ${elements.ours} elements that show, without the sheet's cells.`,
      `The baseline, ${BASELINE}: ${baseline.toFixed(0)} ms for ${elements.baseline}, with hidden ones and cells.`,
      `The tree comes ${(baseline / ours).toFixed(1)} times as fast.`,
    ],
  };
};
