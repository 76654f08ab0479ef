// Builds what `npm pack` and an install from git put in the package. Node strips no types inside node_modules.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PROJECT } from '../app/setup/folders.js';
import { ensureWorkbench } from '../app/setup/workbench.ts';
import { startChild } from './launcher/child.js';
import { runScript } from './script.ts';

await runScript({}, async (setup) => {
  await ensureWorkbench(setup);
  await rm(join(PROJECT, 'lib'), { recursive: true, force: true });
  const tsc = join(PROJECT, 'node_modules', 'typescript', 'bin', 'tsc');
  return startChild([process.execPath, tsc, '--project', 'tsconfig.lib.json'], { cwd: PROJECT }).status;
});
