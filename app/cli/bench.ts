import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Benchmark } from '../bench/benchmark.ts';
import type { SegmentsOptions } from '../bench/segments/segments.ts';
import { Resources } from '../engine/resources.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { Workspace } from '../store/workspace.ts';
import type { BENCHMARKS } from './commands/bench.ts';
import { type Invocation, note, print } from './invocation.ts';
import { ProgressDisplay } from './progress.ts';

type Name = (typeof BENCHMARKS)[number];

const LOADERS: Record<Exclude<Name, 'density' | 'segments' | 'workbench'>, () => Promise<Benchmark>> = {
  step: async () => (await import('../bench/desktops/step.ts')).benchStep,
  'settled-step': async () => (await import('../bench/desktops/settled-step.ts')).benchSettledStep,
  tree: async () => (await import('../bench/desktops/tree.ts')).benchTree,
  lease: async () => (await import('../bench/desktops/lease.ts')).benchLease,
  episodes: async () => (await import('../bench/desktops/episodes.ts')).benchEpisodes,
  storage: async () => (await import('../bench/desktops/storage.ts')).benchStorage,
  memory: async () => (await import('../bench/memory.ts')).benchMemory,
  scale: async () => (await import('../bench/scale.ts')).benchScale,
  proof: async () => (await import('../bench/proof.ts')).benchProof,
  frontier: async () => (await import('../bench/frontier/frontier.ts')).benchFrontier,
  regrade: async () => (await import('../bench/regrade.ts')).benchRegrade,
};

export async function bench(invocation: Invocation, name: Name, options: SegmentsOptions): Promise<void> {
  const { lines, ...json } = await measure(invocation, name, options);
  print(invocation, { json, lines });
}

async function measure(invocation: Invocation, name: Name, options: SegmentsOptions) {
  const { yes, signal } = invocation;
  if (
    name !== 'segments' &&
    (options.model ?? options.steps ?? options.episodes ?? options.sentences) !== undefined
  )
    throw new UserError('--model, --steps, --episodes and --sentences are only for "bench segments".');
  await using folder = await mkdtempDisposable(join(tmpdir(), 'proofdesk-bench-'));
  using display = new ProgressDisplay();
  const job: JobContext = {
    signal,
    progress: (progress) => display.show({ status: 'running', progress, warnings: [] }),
    warn: note,
  };
  // These two are clients of an engine.
  if (name === 'density') {
    const { benchDensity } = await import('./bench-density.ts');
    return await benchDensity(invocation, job, { ...options, dir: folder.path });
  }
  if (name === 'workbench') {
    const { benchWorkbench } = await import('./bench-workbench.ts');
    return await benchWorkbench(invocation, job, { ...options, dir: folder.path });
  }
  const setup = defaultSetupContext({ yes, signal });
  // This one has only a trainer.
  if (name === 'segments') {
    const { benchSegments } = await import('../bench/segments/segments.ts');
    return await benchSegments(setup, job, { ...options, dir: folder.path });
  }
  const benchmark = await LOADERS[name]();
  using workspace = Workspace.open(folder.path);
  await using resources = new Resources(workspace, job, (question) => setup.consent(question));
  return await benchmark(await resources.services(), job, {
    ...options,
    setup,
    site: () => resources.site(undefined, { vision: false }),
  });
}
