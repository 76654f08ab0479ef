import { type Command, Option } from 'commander';
import { type Role, ROLES } from '../../model/candidate.ts';
import { UserError } from '../../model/errors.ts';
import { JOB_LIMITS } from '../../model/job-record.ts';
import { ROLE_LIMITS, type RoleSettings } from '../../model/requests/generate.ts';
import * as parse from '../arguments.ts';
import { type ChatFlags, gatherChat, model, withChat } from '../chat-flags.ts';
import { describeFunnel } from '../funnel.ts';
import {
  describeSources,
  type Kit,
  type ResultOf,
  type SourceFlags,
  type Summary,
  withSources,
} from './kit.ts';

type RoleModels = RoleSettings['roleModels'];

interface Flags extends SourceFlags, ChatFlags, Omit<RoleSettings, 'chat' | 'roleModels'> {
  count: number;
  seed?: string;
  model?: string;
  role?: RoleModels;
}

function roleModel(text: string, earlier: RoleModels): RoleModels {
  const role = ROLES.find((name) => text.startsWith(`${name}=`));
  if (!role) throw new UserError(`Write --role as ROLE=MODEL. The roles are ${ROLES.join(', ')}.`);
  return { ...earlier, [role]: model(text.slice(role.length + 1)) };
}

export function addGenerate(program: Command, kit: Kit): void {
  const command = withSources(program.command('generate'))
    .description('make tasks until enough are proven')
    .requiredOption('--count <n>', 'how many proven tasks to add', parse.wholeNumber(1, JOB_LIMITS.count))
    .option('--seed <seed>', 'makes the choice of tasks repeatable')
    .optionsGroup('With a language model:')
    .option(
      '--model <model>',
      'openai:NAME, anthropic:NAME or ollama:NAME, with @URL for your own server',
      model,
    )
    .option('--role <role=model>', `another model for one of ${ROLES.join(', ')}; repeatable`, roleModel)
    .option(
      '--workers <n>',
      'candidates in progress at once (default: one for each desktop)',
      parse.wholeNumber(1, ROLE_LIMITS.workers),
    )
    .option(
      '--max-candidates <n>',
      'stop after this many (default: 8 for each task)',
      parse.wholeNumber(1, ROLE_LIMITS.candidates),
    )
    .option(
      '--fix-rounds <n>',
      'repairs of one candidate (default: 2)',
      parse.wholeNumber(0, ROLE_LIMITS.fixRounds),
    )
    .option(
      '--explore-turns <n>',
      "the proposer's turns at a live desktop (default: 10)",
      parse.wholeNumber(0, ROLE_LIMITS.exploreTurns),
    );
  withChat(command).action(({ role, ...flags }: Flags) =>
    kit.start({ kind: 'generate', ...gatherChat(flags), roleModels: role }),
  );
  addCandidateCommands(program, kit);
  addKey(program, kit);
}

function addCandidateCommands(program: Command, { invocation }: Kit): void {
  const load = () => import('../candidates.ts');
  program
    .command('funnel [job]')
    .description("show where a model's candidates were rejected and why, and what they cost")
    .action(async (job?: string) => (await load()).funnel(invocation(), job));
  program
    .command('candidates [job]')
    .description("list a model's newest candidates")
    .action(async (job?: string) => (await load()).candidates(invocation(), job));
  program
    .command('transcript <id>')
    .description('show what the roles were asked and answered for a candidate or its task')
    .addOption(new Option('--role <role>', 'only this role').choices(ROLES))
    .action(async (id: string, { role }: { role?: Role }) =>
      (await load()).transcript(invocation(), id, role),
    );
}

function addKey(program: Command, { invocation }: Kit): void {
  const key = program.command('key').description("keep a model server's key in the system's keychain");
  key
    .command('set <server>')
    .description('store the key of openai, anthropic or a URL; it is read from standard input')
    .action(async (server: string) => (await import('../keys.ts')).setKey(invocation(), server));
  key
    .command('remove <server>')
    .description('forget a stored key')
    .action(async (server: string) => (await import('../keys.ts')).removeKey(invocation(), server));
}

export function reportGenerate(value: ResultOf<'generate'>): Summary {
  const lines = [
    ...value.accepted.map((id) => `proven    ${id}`),
    ...value.rejected.map(({ id, findings, ...rest }) => {
      const kinds = [...new Set(findings.map(({ kind }) => kind))].join(', ');
      return `rejected  ${id} (${'stage' in rest ? `${rest.stage}: ` : ''}${kinds})`;
    }),
    `Tasks: ${value.accepted.length} proven, ${value.rejected.length} rejected.`,
    ...describeSources(value.sources),
  ];
  if (!('funnel' in value)) return { lines };
  const { funnel, shortfall } = value;
  return {
    lines: [...lines, '', ...describeFunnel(funnel), ...(shortfall ? ['', shortfall.detail] : [])],
    negative: shortfall !== null,
  };
}
