import { spawnSync } from 'node:child_process';
import { messageOf, UserError } from '../model/errors.ts';
import type { SetupContext } from './context.ts';
import { findProgram, runProgram } from './programs.js';

type Argv = [string, ...string[]];

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Whether `asRoot` has a chance: sudo needs either no password or a terminal to ask on. */
export function canBecomeRoot(): boolean {
  if (isRoot()) return true;
  const sudo = findProgram(['sudo']);
  return sudo !== undefined && (process.stdin.isTTY || spawnSync(sudo, ['-n', 'true']).status === 0);
}

/** The caller has the user's consent. */
export function asRoot(argv: Argv): Argv {
  return isRoot() ? argv : ['sudo', ...argv];
}

export function hasApt(): boolean {
  return process.platform === 'linux' && findProgram(['apt-get']) !== undefined;
}

/** Installs Debian or Ubuntu packages with consent. Returns false where that is refused or impossible. */
export async function installPackages(
  setup: SetupContext,
  packages: string[],
  why: string,
): Promise<boolean> {
  if (!hasApt() || !canBecomeRoot()) return false;
  const names = packages.join(' ');
  const how = isRoot() ? 'apt-get' : 'sudo apt-get';
  if (!(await setup.consent(`Install ${names} with ${how}, ${why}?`))) return false;

  setup.say(`Installing ${names}.`);
  const apt = (...args: string[]) =>
    runProgram(
      setup,
      asRoot(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=300', ...args]),
    );
  // One unreachable third-party source fails the update, though the system's own lists arrived.
  await apt('update').catch(() => setup.say('Some package lists could not be updated.'));
  try {
    await apt('install', '--yes', ...packages);
  } catch (error) {
    setup.signal?.throwIfAborted();
    throw new UserError(`Could not install ${names}: ${messageOf(error)}`, { cause: error });
  }
  return true;
}
