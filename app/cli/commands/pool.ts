import { type Command, InvalidArgumentError, Option } from 'commander';
import { count } from '../../verify/verdict.ts';
import * as parse from '../arguments.ts';
import type { Kit, ResultOf, Summary } from './kit.ts';

type Result<Report = string> = Extract<ResultOf<'pool'>, { report: Report }>;

interface Flags {
  embedding?: string;
  lexical?: boolean;
}

const METHODS = { embedding: 'by sentence embedding', lexical: 'by words alone' };

export function addPool(program: Command, { start }: Kit): void {
  const pool = program.command('pool').description('examine the proven tasks; it needs no desktop');
  const command = (name: string, description: string) =>
    pool
      .command(name)
      .description(description)
      .option('--embedding <dir>', 'a folder that holds the sentence embedding', parse.absolutePath)
      .addOption(new Option('--lexical', 'compare words alone, with no model').conflicts('embedding'));

  command('duplicates', 'list tasks that nearly repeat an earlier one').action((flags: Flags) =>
    start({ kind: 'pool', report: 'duplicates', ...flags }),
  );
  command('split', 'divide the tasks into a training side and a held-out side that nothing ties together')
    .addOption(
      new Option('--by <unit>', 'what stays on one side').choices(['family', 'instance']).default('family'),
    )
    .option('--held-out <share>', 'the share of tasks to hold out (default: 0.3)', share)
    .option('--seed <seed>', 'chooses the sides')
    .action((flags: Flags & { by: 'family' | 'instance'; heldOut?: number; seed?: string }) =>
      start({ kind: 'pool', report: 'split', ...flags }),
    );
  command('overlap', "list a benchmark's tasks that the pool repeats or varies")
    .argument(
      '[path]',
      "a task file or a folder of them (default: the workspace's imported tasks)",
      parse.absolutePath,
    )
    .action((benchmark: string | undefined, flags: Flags) =>
      start({ kind: 'pool', report: 'overlap', benchmark, ...flags }),
    );
}

function share(text: string): number {
  if (/^0?\.\d+$/.test(text) && Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.3.');
}

export function reportPool(result: Result): Summary {
  if (result.report === 'duplicates') return reportDuplicates(result);
  return result.report === 'split' ? reportSplit(result) : reportOverlap(result);
}

function describePair(heading: string, ...tasks: { id: string; instruction: string }[]): string[] {
  return [heading, ...tasks.map(({ id, instruction }) => `  ${id}: ${instruction.replaceAll(/\s+/g, ' ')}`)];
}

function reportDuplicates({ duplicates, tasks, method }: Result<'duplicates'>): Summary {
  return {
    lines: [
      ...duplicates.flatMap(({ task, of, similarity }) =>
        describePair(similarity === null ? 'Same checks' : `Similarity ${similarity.toFixed(2)}`, of, task),
      ),
      `${count(duplicates.length, 'near duplicate')} among ${count(tasks, 'proven task')}, ${METHODS[method]}.`,
    ],
    negative: duplicates.length > 0,
  };
}

function reportSplit({ training, heldOut, families, leftOut, by, method }: Result<'split'>): Summary {
  const empty = training.length === 0 || heldOut.length === 0;
  const side = (name: string, ids: string[], own: string[]) =>
    `${name}: ${count(ids.length, 'task')}${by === 'family' && own.length > 0 ? ` (${own.join(', ')})` : ''}`;
  return {
    lines: [
      ...leftOut.map(({ task, detail }) => `${task} is left out. ${detail}`),
      `Split by ${by}, with near duplicates found ${METHODS[method]}. --json lists the tasks.`,
      side('Training', training, families.training),
      side('Held out', heldOut, families.heldOut),
      `Left out: ${count(leftOut.length, 'task')}`,
      ...(empty ? ['The tasks are too few, or too closely tied, to make two sides.'] : []),
    ],
    negative: empty,
  };
}

function reportOverlap({
  overlaps,
  closest,
  tasks,
  benchmarkTasks,
  unreadable,
  method,
}: Result<'overlap'>): Summary {
  const score = (similarity: number | null) =>
    similarity === null ? '' : `, similarity ${similarity.toFixed(2)}`;
  return {
    lines: [
      ...closest.flatMap(({ benchmark, task, similarity }) =>
        describePair(`below the threshold${score(similarity)}`, benchmark, task),
      ),
      ...overlaps.flatMap(({ kind, benchmark, task, similarity }) =>
        describePair(kind + score(similarity), benchmark, task),
      ),
      `${overlaps.length} of ${count(benchmarkTasks, 'benchmark task')} overlap with ${count(tasks, 'proven task')}, ${METHODS[method]}.`,
      ...(unreadable > 0 ? [`${count(unreadable, 'file')} of the benchmark could not be read.`] : []),
    ],
    negative: overlaps.length > 0,
  };
}
