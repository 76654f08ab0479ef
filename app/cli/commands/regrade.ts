import type { Command } from 'commander';
import { count } from '../../verify/verdict.ts';
import * as parse from '../arguments.ts';
import type { Kit, ResultOf, Summary } from './kit.ts';

type Result = ResultOf<'regrade'>;
type Why = Result['skipped'][number]['why'];

interface Flags {
  task?: string;
  taskVersion?: number;
  dryRun?: boolean;
  replay?: boolean;
  unproven?: boolean;
}

/** No verifier could grade these episodes, so nothing is left undone. */
const FINAL = new Set<Why>(['broke-off', 'other-task']);

const ADVICE: Partial<Record<Why, string>> = {
  'needs-evidence': 'Add --replay to get the missing evidence on fresh desktops.',
  unproven: 'Prove the new version with `proofdesk prove ID`, or add --unproven to use it as it is.',
};

export function addRegrade(program: Command, { start }: Kit): void {
  program
    .command('regrade')
    .description("grade stored episodes with their tasks' newest verifiers, and list what flips")
    .option('--task <id>', "only this task's episodes")
    .option(
      '--task-version <n>',
      'use this version of the task',
      parse.wholeNumber(1, Number.MAX_SAFE_INTEGER),
    )
    .option('--dry-run', 'list what would flip, and store nothing')
    .option('--replay', 'replay an episode on a desktop where it lacks evidence')
    .option('--unproven', 'let a version that is not proven replace one that is')
    .action(({ task, taskVersion, dryRun, replay, unproven }: Flags) =>
      start({ kind: 'regrade', task, version: taskVersion, dryRun, replay, unproven }),
    );
}

export function reportRegrade({ episodes, changed, flips, skipped, dryRun }: Result): Summary {
  const none = episodes === 0 && skipped.length === 0;
  return {
    lines: [
      ...flips.flatMap(describeFlip),
      ...skipped.map(
        ({ task, detail, episodes: ids }) => `${task}: ${count(ids.length, 'episode')} skipped. ${detail}`,
      ),
      ...new Set(skipped.flatMap(({ why }) => ADVICE[why] ?? [])),
      none
        ? "There is no episode to regrade. A proof's trials keep their outcomes; `proofdesk rollout` makes others."
        : `${count(episodes, 'episode')} graded, ${changed} ${dryRun ? 'would change. Nothing was stored' : 'changed'}.`,
    ],
    negative: skipped.some(({ why }) => !FINAL.has(why)),
  };
}

function describeFlip(flip: Result['flips'][number]): string[] {
  return [
    `${flip.task}, episode ${flip.episode}${flip.replay ? ', after a replay' : ''}`,
    describeSide('was', flip.old),
    describeSide('now', flip.new),
    ...flip.labels.map(
      ({ reviewer, verdict }) => `  labelled ${verdict} by ${reviewer.name} (${reviewer.kind})`,
    ),
  ];
}

function describeSide(
  when: string,
  { version, outcome, score, reason }: Result['flips'][number]['old'],
): string {
  const partial = outcome === 'fail' && score ? ` with ${score.toFixed(2)}` : '';
  return `  ${when} ${outcome}${partial} (version ${version}): ${reason}`;
}
