import { Argument, type Command } from 'commander';
import type { SegmentsOptions } from '../../bench/segments/segments.ts';
import { modelOrFolder, wholeNumber } from '../arguments.ts';
import type { Kit } from './kit.ts';

export const BENCHMARKS = [
  'step',
  'settled-step',
  'tree',
  'lease',
  'episodes',
  'density',
  'storage',
  'memory',
  'scale',
  'frontier',
  'proof',
  'regrade',
  'segments',
  'workbench',
] as const;

export function addBench(program: Command, { invocation }: Kit): void {
  program
    .command('bench')
    .description('measure something beside its baseline, in a workspace of its own')
    .addArgument(new Argument('<name>', 'the benchmark').choices(BENCHMARKS))
    .option('--seed <seed>', 'chooses the tasks', '0')
    .option(
      '--model <model>',
      'for segments: a hub name or a folder, in place of a small random model',
      modelOrFolder,
    )
    .option('--steps <count>', 'for segments: the steps of an episode (default: 50)', wholeNumber(1, 200))
    .option('--episodes <count>', 'for segments: the episodes of the update (default: 1)', wholeNumber(1, 16))
    .option(
      '--sentences <count>',
      'for segments: the sentences of reasoning in a reply (default: 1)',
      wholeNumber(0, 20),
    )
    .action(async (name: (typeof BENCHMARKS)[number], flags: SegmentsOptions) =>
      (await import('../bench.ts')).bench(invocation(), name, flags),
    );
}
