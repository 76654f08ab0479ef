import type { Command } from 'commander';
import { JOB_LIMITS } from '../../model/job-record.ts';
import * as parse from '../arguments.ts';
import {
  describeSources,
  type Kit,
  type ResultOf,
  type SourceFlags,
  type Summary,
  withSources,
} from './kit.ts';

export function addGenerate(program: Command, { start }: Kit): void {
  withSources(program.command('generate'))
    .description('make tasks until enough are proven')
    .requiredOption('--count <n>', 'how many proven tasks to add', parse.wholeNumber(1, JOB_LIMITS.count))
    .option('--seed <seed>', 'makes the choice of tasks repeatable')
    .action((flags: SourceFlags & { count: number; seed?: string }) => start({ kind: 'generate', ...flags }));
}

export function reportGenerate(value: ResultOf<'generate'>): Summary {
  return {
    lines: [
      ...value.accepted.map((id) => `proven    ${id}`),
      ...value.rejected.map(
        ({ id, findings }) => `rejected  ${id} (${findings.map((f) => f.kind).join(', ')})`,
      ),
      `Tasks: ${value.accepted.length} proven, ${value.rejected.length} rejected.`,
      ...describeSources(value.sources),
    ],
  };
}
