import { type Command, Option } from 'commander';
import { JOB_LIMITS } from '../../model/job-record.ts';
import { DEFAULT_EVOLVED } from '../../model/requests/evolve.ts';
import { count } from '../../verify/verdict.ts';
import * as parse from '../arguments.ts';
import { type ChatFlags, gatherChat, model, withChat } from '../chat-flags.ts';
import { describeTally, table } from '../table.ts';
import type { Kit, ResultOf, Summary } from './kit.ts';

interface Flags extends ChatFlags {
  run?: string;
  policy?: string;
  maxSplit: number;
  maxComposed: number;
  measure?: number;
  model?: string;
}

type Result = ResultOf<'evolve'>;

export function addEvolve(program: Command, { start }: Kit): void {
  const limit = parse.wholeNumber(0, JOB_LIMITS.count);
  const command = program
    .command('evolve')
    .description('split failed tasks into easier ones, and compose mastered ones into harder ones')
    .addOption(
      new Option('--run <run>', "use this run's episodes (default: whatever played last)").conflicts(
        'policy',
      ),
    )
    .option('--policy <policy>', 'use the episodes that name this policy')
    .option('--max-split <n>', 'the most split tasks to add', limit, DEFAULT_EVOLVED)
    .option('--max-composed <n>', 'the most composed tasks to add', limit, DEFAULT_EVOLVED)
    .option(
      '--measure <n>',
      'then play each new task and each parent this often',
      parse.wholeNumber(1, JOB_LIMITS.repeat),
    )
    .option('--model <model>', 'also ask a language model where each episode went wrong', model);
  withChat(command).action((flags: Flags) => start({ kind: 'evolve', ...gatherChat(flags) }));
}

export function reportEvolve(result: Result): Summary {
  const { split, composed, tasks, rejected, from, candidates, advice } = result;
  const player = from && ('run' in from ? `run ${from.run}` : from.policy);
  return {
    lines: [
      ...(player
        ? [`By the episodes of ${player}: ${candidates.failed} failed, ${candidates.mastered} mastered.`]
        : []),
      ...tasks.flatMap(({ id, parents, instruction, splitAt }) => [
        `proven    ${id} from ${parents.join(' and ')}${splitAt ? `, before step ${splitAt.step + 1}` : ''}`,
        `          ${instruction}`,
      ]),
      ...rejected.flatMap(({ id, parents, findings }) => [
        `rejected  ${id} from ${parents.join(' and ')}`,
        ...findings.map(({ kind, detail }) => `          ${kind}: ${detail}`),
      ]),
      ...describePassedOver(result),
      `Tasks: ${split.length} split, ${composed.length} composed, ${rejected.length} rejected.`,
      ...describeMeasured(result),
      ...(advice ? [advice] : []),
    ],
  };
}

function describePassedOver({ passedOver }: Result): string[] {
  if (passedOver.length === 0) return [];
  const kinds = [...Map.groupBy(passedOver, ({ origin, reason }) => `${origin}: ${reason}`)];
  return [
    'Passed over, with one example of each kind:',
    ...table(
      kinds.map(([kind, all]) => [
        '',
        String(all.length),
        kind,
        `${all[0]?.parents.join(' and ')}: ${all[0]?.detail}`,
      ]),
    ),
  ];
}

function describeMeasured({ measured }: Result): string[] {
  if (!measured) return [];
  const { checkpoint, repeat, temperature } = measured;
  return [
    `${checkpoint}, ${count(repeat, 'episode')} a task at temperature ${temperature}:`,
    ...table(
      (['split', 'composed'] as const).flatMap((origin) => [
        ['', `${origin} tasks`, describeTally(measured[origin].tasks)],
        ['', 'their parents', describeTally(measured[origin].parents)],
      ]),
    ),
  ];
}
