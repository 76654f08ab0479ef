import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import envPaths from 'env-paths';
import { UserError } from '../model/errors.ts';
import type { JobRequest } from '../model/job-request.ts';
import { manifest } from '../setup/manifest.ts';
import * as parse from './arguments.ts';
import { addApps } from './commands/apps.ts';
import { addBench } from './commands/bench.ts';
import { addDesktop } from './commands/desktop.ts';
import { addEvaluation } from './commands/evaluation.ts';
import { addEvolve } from './commands/evolve.ts';
import { addExchange } from './commands/exchange.ts';
import { addGenerate } from './commands/generate.ts';
import { addMcp } from './commands/mcp.ts';
import { addPool } from './commands/pool.ts';
import { addProve } from './commands/prove.ts';
import { addRegrade } from './commands/regrade.ts';
import { addAgreement } from './commands/agreement.ts';
import { addReview } from './commands/review.ts';
import { addRollout } from './commands/rollout.ts';
import { addSettings } from './commands/settings.ts';
import { addLoop, addTrain } from './commands/train.ts';
import { addUpkeep } from './commands/upkeep.ts';
import type { Invocation } from './invocation.ts';
import type { ServeFlags } from './serve.ts';

// Each command imports its own code when it runs, so that --help and usage errors are instant.

/** These work on the machine itself, and so have no meaning for a remote engine. */
const LOCAL_COMMANDS = [
  'serve',
  'desktop',
  'stop',
  'doctor',
  'bench',
  'key',
  'apps',
  'backup',
  'restore',
  'gc',
];

export function buildProgram(signal: AbortSignal): Command {
  const program = new Command('proofdesk')
    .description(manifest.description)
    .version(manifest.version)
    .option(
      '--workspace <dir>',
      'the workspace folder (default: PROOFDESK_WORKSPACE, or your data folder)',
      parse.absolutePath,
    )
    .addOption(new Option('--remote <name>', 'use this remote engine of Settings').conflicts('workspace'))
    .option('--json', 'print one JSON value; progress goes to standard error')
    .option('-y, --yes', 'consent to installing what is needed')
    .configureHelp({ showGlobalOptions: true })
    .hook('preSubcommand', (_program, command) => {
      if (invocation().remote !== undefined && LOCAL_COMMANDS.includes(command.name()))
        throw new UserError(`\`${command.name()}\` takes no --remote. Run it on that machine.`);
    })
    .exitOverride();

  function invocation(): Invocation {
    const { workspace, remote, json = false, yes = false } = program.opts<Partial<Invocation>>();
    const fallback =
      process.env.PROOFDESK_WORKSPACE || join(envPaths('proofdesk', { suffix: '' }).data, 'workspace');
    return { workspace: workspace ?? resolve(fallback), remote, json, yes, signal };
  }

  async function start(request: JobRequest): Promise<void> {
    const { runJob } = await import('./jobs.ts');
    const call = invocation();
    await runJob(call, async (api) => {
      const { withRemotePaths } = await import('./remote-paths.ts');
      return api.jobs.start.mutate({ ...(await withRemotePaths(api, request, call)), yes: call.yes });
    });
  }

  const kit = { invocation, start };
  addLoop(program, kit);

  program
    .command('doctor')
    .description('check and set up what is needed')
    .action(async () => (await import('./doctor.ts')).doctor(invocation()));

  program
    .command('serve')
    .description('run the engine and the workbench, and print the address that signs in')
    .option('--port <n>', 'the port on 127.0.0.1; 0 picks a free one', parse.wholeNumber(0, 65_535))
    .option('--listen <host:port>', 'also listen here, with TLS; 0.0.0.0 is every interface')
    .option('--cert <file>', 'for --listen: the certificate, with its chain, in PEM', parse.absolutePath)
    .option('--key <file>', 'for --listen: its private key, in PEM', parse.absolutePath)
    .action(async (flags: ServeFlags) => (await import('./serve.ts')).serve(invocation(), flags));

  addGenerate(program, kit);
  addProve(program, kit);

  for (const add of [
    addRollout,
    addEvaluation,
    addEvolve,
    addRegrade,
    addPool,
    addTrain,
    addExchange,
    addAgreement,
    addReview,
    addSettings,
    addMcp,
    addDesktop,
    addBench,
    addApps,
    addUpkeep,
  ])
    add(program, kit);

  const jobs = program.command('jobs').description('list, watch, resume or cancel jobs');
  jobs
    .command('list', { isDefault: true })
    .description('list the newest jobs')
    .action(async () => (await import('./jobs.ts')).listJobs(invocation()));
  jobs
    .command('watch <job>')
    .description('follow a job and print its result; Ctrl+C leaves it running')
    .action(async (id: string) => (await import('./jobs.ts')).watchJob(invocation(), id));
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
