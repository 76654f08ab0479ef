import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import envPaths from 'env-paths';
import manifest from '../../package.json' with { type: 'json' };
import { JOB_LIMITS } from '../model/job-record.ts';
import type { JobRequest } from '../model/job-request.ts';
import * as parse from './arguments.ts';
import type { Invocation } from './invocation.ts';

// Each command imports its own code when it runs, so that --help and usage errors are instant.

interface TrainingFlags {
  minutes?: number;
  seed?: string;
  replay?: boolean;
  shuffleRewards?: boolean;
  set?: Record<string, unknown>;
}

interface SourceFlags {
  from?: string;
  apps?: string[];
}

export function buildProgram(signal: AbortSignal): Command {
  const program = new Command('proofdesk')
    .description(manifest.description)
    .version(manifest.version)
    .option(
      '--workspace <dir>',
      'the workspace folder (default: PROOFDESK_WORKSPACE, or your data folder)',
      parse.absolutePath,
    )
    .option('--json', 'print one JSON value; progress goes to standard error')
    .option('-y, --yes', 'consent to installing what is needed')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  function invocation(): Invocation {
    const { workspace, json = false, yes = false } = program.opts<Partial<Invocation>>();
    const fallback =
      process.env.PROOFDESK_WORKSPACE || join(envPaths('proofdesk', { suffix: '' }).data, 'workspace');
    return { workspace: workspace ?? resolve(fallback), json, yes, signal };
  }

  async function start(request: JobRequest): Promise<void> {
    const { runJob } = await import('./jobs.ts');
    const call = invocation();
    await runJob(call, (api) => api.jobs.start.mutate({ ...request, yes: call.yes }));
  }

  withTraining(withSources(program.command('loop')))
    .description('generate and prove tasks, train on them, and report success before and after GRPO')
    .addOption(
      new Option('--size <size>', 'how many tasks to make; small is for a first look').choices([
        'small',
        'standard',
      ]),
    )
    .action((flags: TrainingFlags & SourceFlags & { size?: 'small' | 'standard' }) =>
      start({ kind: 'loop', ...trainingOf(flags), from: flags.from, apps: flags.apps, size: flags.size }),
    );

  program
    .command('doctor')
    .description('check and set up what is needed')
    .action(async () => (await import('./doctor.ts')).doctor(invocation()));

  program
    .command('serve')
    .description('run the engine and the workbench, and print the address that signs in')
    .option('--port <n>', 'the port on 127.0.0.1; 0 picks a free one', parse.wholeNumber(0, 65_535))
    .action(async ({ port }: { port?: number }) => (await import('./serve.ts')).serve(invocation(), port));

  withSources(program.command('generate'))
    .description('make tasks until enough are proven')
    .requiredOption('--count <n>', 'how many proven tasks to add', parse.wholeNumber(1, JOB_LIMITS.count))
    .option('--seed <seed>', 'makes the choice of tasks repeatable')
    .action((flags: SourceFlags & { count: number; seed?: string }) => start({ kind: 'generate', ...flags }));

  program
    .command('prove')
    .description("run a task's trials on a real desktop")
    .argument('<task>', 'the id of a stored task, or a task file')
    .action(async (task: string) => (await import('./prove.ts')).prove(invocation(), task));

  program
    .command('rollout')
    .description('run a policy on every proven task')
    .requiredOption(
      '--policy <policy>',
      'reference, noop, a checkpoint, a run or an .onnx file',
      parse.policy,
    )
    .option('--repeat <n>', 'episodes for each task', parse.wholeNumber(1, JOB_LIMITS.repeat), 1)
    .action((flags: { policy: string; repeat: number }) => start({ kind: 'rollout', ...flags }));

  withTraining(program.command('train'))
    .description("train the compact policy on the workspace's proven tasks")
    .addOption(new Option('--resume <run>', 'go on with a run').conflicts('branch'))
    .option('--branch <run>', "start a new run from another's warm start and task split")
    .action((flags: TrainingFlags & { resume?: string; branch?: string }) =>
      start({ kind: 'train', ...trainingOf(flags), resume: flags.resume, branch: flags.branch }),
    );

  program
    .command('apps')
    .description('list the applications and their task families')
    .action(async () => (await import('./apps.ts')).apps(invocation()));

  const jobs = program.command('jobs').description('list, resume or cancel jobs');
  jobs
    .command('list', { isDefault: true })
    .description('list the newest jobs')
    .action(async () => (await import('./jobs.ts')).listJobs(invocation()));
  jobs
    .command('resume <job>')
    .description('go on with a job that was interrupted, was cancelled or failed')
    .action(async (id: string) =>
      (await import('./jobs.ts')).runJob(invocation(), (api) => api.jobs.resume.mutate({ id })),
    );
  jobs
    .command('cancel <job>')
    .description('stop a job')
    .action(async (id: string) => (await import('./jobs.ts')).cancelJob(invocation(), id));

  return program;
}

function withSources(command: Command): Command {
  return command
    .option('--from <dir>', 'make tasks from the text, CSV and xlsx files in this folder', parse.absolutePath)
    .option('--apps <a,b>', 'use only these apps', parse.names);
}

function withTraining(command: Command): Command {
  return command
    .option('--minutes <n>', 'how long GRPO runs', parse.positiveNumber(JOB_LIMITS.minutes))
    .option('--seed <seed>', 'seeds tasks, weights and sampling')
    .option('--replay', "also imitate the policy's own successes")
    .option('--no-replay', 'plain GRPO')
    .option('--shuffle-rewards', 'a control: detach rewards from their episodes')
    .option('--set <key=value>', 'change a training setting; may be repeated', parse.setting);
}

function trainingOf({ minutes, seed, replay, shuffleRewards, set }: TrainingFlags) {
  const settings = {
    ...set,
    ...(replay !== undefined && { replay }),
    ...(shuffleRewards && { shuffleRewards }),
  };
  return { minutes, seed, settings };
}
