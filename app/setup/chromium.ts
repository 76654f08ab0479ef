import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { messageOf, UserError } from '../model/errors.ts';
import type { SetupContext } from './context.ts';
import { findProgram, runProgram } from './programs.js';
import { installPackages } from './system.ts';

/** The path of a Chromium for the browser tests and the workbench's benchmark. */
export async function ensureChromium(setup: SetupContext): Promise<string> {
  const chosen = process.env.PROOFDESK_CHROMIUM;
  if (chosen && !existsSync(chosen))
    throw new UserError(`PROOFDESK_CHROMIUM names ${chosen}, which does not exist.`);
  if (chosen) return chosen;
  const findOnPath = () => findProgram(['chromium', 'google-chrome']);
  const found = findOnPath();
  if (found) return found;

  const playwrights = (await import('playwright')).chromium.executablePath();
  if (existsSync(playwrights)) return playwrights;

  // Ubuntu's package of this name is only a pointer to a snap.
  if (existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release')) {
    await installPackages(setup, ['chromium'], 'to drive the workbench');
    const installed = findOnPath();
    if (installed) return installed;
  }

  setup.say("Downloading Playwright's Chromium.");
  const cli = fileURLToPath(new URL('cli.js', import.meta.resolve('playwright/package.json')));
  try {
    await runProgram(setup, [process.execPath, cli, 'install', '--no-shell', 'chromium']);
    return playwrights;
  } catch (error) {
    setup.signal?.throwIfAborted();
    throw new UserError(
      `There is no Chromium: ${messageOf(error)}\nInstall Chromium or Chrome, and put it on PATH or name it in PROOFDESK_CHROMIUM.`,
    );
  }
}
