import { type Command, Option } from 'commander';
import type { Interval } from '../../audit/agreement/statistics.ts';
import type { Comparison, Figures, Score } from '../../audit/evaluation/report.ts';
import { type DialectName, DIALECTS } from '../../model/vision.ts';
import { count } from '../../verify/verdict.ts';
import { UserError } from '../../model/errors.ts';
import { BOOT_SECONDS } from '../../model/requests/evaluation.ts';
import * as parse from '../arguments.ts';
import { describeUsage } from '../funnel.ts';
import { policy, type PolicyFlags, policyOf, withPolicy } from '../policy-flags.ts';
import { table } from '../table.ts';
import type { Kit, ResultOf, Summary } from './kit.ts';

const TASKS_NAMED = 10;

interface Flags extends PolicyFlags {
  attach?: string;
  reset?: string;
  bootSeconds?: number;
  against?: string;
  againstDialect?: DialectName;
  heldOut?: string | true;
  apps?: string[];
}

export function addEvaluation(program: Command, { start }: Kit): void {
  withPolicy(program.command('eval'))
    .description("measure a policy's success by application, or compare two on the same tasks")
    .option('--against <policy>', 'a second policy, which plays the same tasks', policy)
    .addOption(
      new Option('--against-dialect <name>', "the second model's dialect, where it differs").choices(
        DIALECTS,
      ),
    )
    .option('--held-out [run]', "only a run's held-out tasks (default: the policy's own run)")
    .option('--apps <a,b>', 'only the tasks of these apps', parse.names)
    .option('--attach <url>', "play the imported OSWorld tasks on a machine that runs OSWorld's guest server")
    .option('--reset <command>', 'with --attach: the shell command that resets it before each episode')
    .option(
      '--boot-seconds <n>',
      `with --attach: how long it may take to answer after that (default: ${BOOT_SECONDS})`,
      parse.wholeNumber(1, 3600),
    )
    .action((flags: Flags) => {
      const { against, againstDialect, apps, attach: url, reset, bootSeconds = BOOT_SECONDS } = flags;
      if ((url === undefined) !== (reset === undefined))
        throw new UserError(
          '--attach and --reset go together: an episode must not begin where the last one ended.',
        );
      const attach = url === undefined || reset === undefined ? undefined : { url, reset, bootSeconds };
      const heldOut = flags.heldOut === true ? flags.policy : flags.heldOut;
      return start({
        kind: 'evaluation',
        ...policyOf(flags),
        against,
        againstDialect,
        heldOut,
        apps,
        attach,
      });
    });
}

const percent = (share: number) => (100 * share).toFixed(1);
const points = (share: number) => `${share > 0 ? '+' : ''}${percent(share)}`;
const range = (interval: Interval | null, format: (share: number) => string) =>
  interval ? `${format(interval.low)} to ${format(interval.high)}` : '';

export function reportEvaluation(result: ResultOf<'evaluation'>): Summary {
  const { policies, applications, scores, comparison, usage } = result;
  const groups: (Figures & { name: string })[] = [...applications, { name: 'all', scores, comparison }];
  const label = (side: number) => (policies.length > 1 ? `${side === 0 ? 'A' : 'B'}: ` : '');
  const lines = policies.flatMap(({ name }, side) => [
    `${label(side)}${name}`,
    ...table([
      ['', '', 'tasks', 'success', '95% interval', 'passed', 'invalid'],
      ...groups.flatMap((group) =>
        group.scores.slice(side, side + 1).map((score) => scoreRow(group.name, score)),
      ),
    ]),
    ...scores.slice(side, side + 1).flatMap(describeEndings),
    '',
  ]);
  if (comparison) {
    const rows = groups.flatMap((group) =>
      group.comparison ? [comparisonRow(group.name, group.comparison)] : [],
    );
    lines.push(
      'A minus B, on the tasks that were graded for both',
      ...table([['', '', 'tasks', 'points', '95% interval', 'won', 'lost', 'exact p'], ...rows]),
      ...describeTasks('won', comparison.won),
      ...describeTasks('lost', comparison.lost),
      '',
    );
  }
  return { lines: usage ? [...lines, describeUsage(usage)] : lines.slice(0, -1) };
}

function scoreRow(name: string, { tasks, rate, interval, passed, graded, invalid }: Score): string[] {
  const success = rate === null ? '-' : `${percent(rate)}%`;
  return ['', name, `${tasks}`, success, range(interval, percent), `${passed} of ${graded}`, `${invalid}`];
}

function describeEndings({ endings, parseErrors, steps, leftOut }: Score): string[] {
  const wrecked = endings.wrecked > 0 ? `, ${endings.wrecked} broke the desktop` : '';
  return [
    `  Endings: ${endings.stopped} done, ${endings.gaveUp} gave up, ${endings.outOfSteps} out of steps${wrecked}.`,
    ...(parseErrors.steps > 0
      ? [
          `  Parse errors: ${parseErrors.steps} of ${count(steps, 'step')}, in ${count(parseErrors.episodes, 'episode')}.`,
        ]
      : []),
    ...(leftOut > 0
      ? [`  Left out as touched by a person, or quarantined: ${count(leftOut, 'episode')}.`]
      : []),
  ];
}

function comparisonRow(name: string, { tasks, difference, interval, won, lost, p }: Comparison): string[] {
  const change = difference === null ? '-' : points(difference);
  const chance = p === null ? '' : p.toPrecision(2);
  return ['', name, `${tasks}`, change, range(interval, points), `${won.length}`, `${lost.length}`, chance];
}

function describeTasks(verb: string, tasks: string[]): string[] {
  const more = tasks.length > TASKS_NAMED ? ` and ${tasks.length - TASKS_NAMED} more` : '';
  return tasks.length > 0 ? [`  A ${verb} ${tasks.slice(0, TASKS_NAMED).join(', ')}${more}.`] : [];
}
