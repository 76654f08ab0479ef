import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../app/model/errors.ts';
import type { SetupContext } from '../app/setup/context.ts';
import { PROJECT } from '../app/setup/folders.js';
import { runProgram } from '../app/setup/programs.js';
import { isRoot } from '../app/setup/system.ts';

const PACKAGE = join(PROJECT, 'node_modules', 'electron');

/** Electron's program, if it has been downloaded. Importing the package to ask would start the download. */
export function findElectron(folder = PACKAGE): string | undefined {
  const record = join(folder, 'path.txt');
  if (!existsSync(record)) return undefined;
  const program = join(folder, 'dist', readFileSync(record, 'utf8'));
  return existsSync(program) ? program : undefined;
}

/** Why no window can open here, whether or not Electron is installed. */
export function windowObstacle(env = process.env, platform = process.platform, root = isRoot()) {
  if (platform !== 'linux') return env.SSH_CONNECTION ? 'This is an SSH login.' : undefined;
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return 'There is no display.';
  return root ? "Electron's sandbox does not run as root." : undefined;
}

export async function ensureElectron(setup: SetupContext): Promise<string> {
  const obstacle = windowObstacle();
  if (obstacle) throw new UserError(obstacle);
  if (!findElectron()) {
    setup.say('Downloading Electron.');
    await runProgram(setup, [process.execPath, join(PACKAGE, 'install.js')]).catch(() => {
      setup.signal?.throwIfAborted();
    });
  }
  const program = findElectron();
  if (!program) throw new UserError('Electron could not be downloaded (`npx install-electron` shows why).');
  return program;
}
