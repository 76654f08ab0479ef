import { Command } from 'commander';
import { join } from 'node:path';
import { ensureEngine } from '../app/desktop/engine.ts';
import { ensureImage } from '../app/desktop/image.ts';
import type { SetupContext } from '../app/setup/context.ts';
import { ensureChromium } from '../app/setup/chromium.ts';
import { cacheFolder, PROJECT } from '../app/setup/folders.js';
import { ensurePython } from '../app/setup/python.ts';
import { ensureWorkbench } from '../app/setup/workbench.ts';
import { startChild } from './launcher/child.js';
import { runScript } from './script.ts';
import { runStages, type Stage } from './stages.ts';

const EXTRAS = ['vision', 'ray', 'checks'] as const;
/** Reading the libraries' types takes a minute, which a new clone need not spend again. */
const MYPY_CACHE = join(cacheFolder(), 'mypy');
const GUEST_SCRIPTS = ['../osworld/check.py', '../osworld/evaluate.py'];
/** They import libraries that only their layers have, so their types cannot be checked here. */
const LAYER_SCRIPTS = [
  '../layers/chromium/root/usr/local/bin/proofdesk-browser',
  '../layers/osworld-server/root/usr/local/bin/osworld-tree',
  '../layers/peer-osworld/root/usr/local/bin/proofdesk-peer',
];
const RUFF = ['--config=pyproject.toml', '.', '../osworld', ...LAYER_SCRIPTS];
const RUNTIMES = ['.', 'renderer', 'electron', 'scripts', 'e2e'];

const stages: Stage[] = [
  { name: 'format', run: () => tool('prettier/bin/prettier.cjs', '--check', '.') },
  {
    name: 'lint',
    async run() {
      // Vitest files belong to no TypeScript project, so only the rules that need no types apply to them.
      const skipTests = ['*.test.ts', '*.test.tsx'].map((pattern) => `--ignore-pattern=${pattern}`);
      return (await tool('oxlint/bin/oxlint')) && tool('oxlint/bin/oxlint', '--type-aware', ...skipTests);
    },
  },
  {
    name: 'types',
    async run(setup) {
      let passed = true;
      for (const runtime of RUNTIMES) {
        setup.signal?.throwIfAborted();
        passed = (await tool('typescript/bin/tsc', '--project', runtime)) && passed;
      }
      return passed;
    },
  },
  {
    name: 'ruff',
    async run(setup) {
      const linted = await python(setup, 'ruff', 'check', ...RUFF);
      return (await python(setup, 'ruff', 'format', '--check', ...RUFF)) && linted;
    },
  },
  {
    name: 'mypy',
    run: (setup) =>
      python(setup, 'mypy', '--strict', `--cache-dir=${MYPY_CACHE}`, 'proofdesk_trainer', ...GUEST_SCRIPTS),
  },
  { name: 'pytest', run: (setup) => python(setup, 'pytest', '--quiet') },
  {
    name: 'unit',
    async run(setup) {
      await ensurePython(setup, EXTRAS);
      await ensureWorkbench(setup);
      return tool('vitest/vitest.mjs', 'run', '--project', 'unit');
    },
  },
  {
    name: 'desktop',
    async run(setup) {
      await setUpLoop(setup);
      return tool('vitest/vitest.mjs', 'run', '--project', 'desktop');
    },
  },
  {
    name: 'e2e',
    async run(setup) {
      await setUpLoop(setup);
      process.env.PROOFDESK_CHROMIUM = await ensureChromium(setup);
      return tool('@playwright/test/cli.js', 'test');
    },
  },
  {
    name: 'long',
    optional: true,
    async run(setup) {
      await setUpLoop(setup);
      const passed = await python(setup, 'pytest', '--quiet', '-m', 'long');
      return (await tool('vitest/vitest.mjs', 'run', '--project', 'long')) && passed;
    },
  },
];

/** Done before the tests, where progress shows, consent can be asked and no time limit runs. */
async function setUpLoop(setup: SetupContext): Promise<void> {
  await ensureImage(await ensureEngine(setup), setup);
  await ensurePython(setup, EXTRAS);
  await ensureWorkbench(setup);
}

async function tool(script: string, ...args: string[]): Promise<boolean> {
  const path = join(PROJECT, 'node_modules', script);
  return (await startChild([process.execPath, path, ...args], { cwd: PROJECT }).status) === 0;
}

async function python(setup: SetupContext, module: string, ...args: string[]): Promise<boolean> {
  setup.signal?.throwIfAborted();
  const cwd = join(PROJECT, 'native', 'trainer');
  return (await startChild([await ensurePython(setup, EXTRAS), '-m', module, ...args], { cwd }).status) === 0;
}

const command = new Command('npm test --')
  .description('Sets up what the checks need and runs them.')
  .argument('[stage...]', `run only these: ${stages.map(({ name }) => name).join(', ')}`)
  .option('-y, --yes', 'agree to installing system packages')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();

await runScript(command.opts<{ yes?: boolean }>(), (setup) => runStages(setup, stages, command.args));
