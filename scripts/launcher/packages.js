import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../../app/setup/folders.js';
import { withLock } from '../../app/setup/lock.js';
import { npmCommand } from '../../app/setup/npm.js';
import { runProgram } from '../../app/setup/programs.js';

/** @typedef {import('./node.js').NodeProgram} NodeProgram */
/** @typedef {{packages: Record<string, {version?: string, integrity?: string, optional?: boolean}>}} Lockfile */

/**
 * Runs `npm ci` unless the installed packages are those of the lockfile, installed for this Node.
 * @param {import('../../app/setup/progress.js').Reporter} reporter
 * @param {NodeProgram} node
 * @param {string} project
 */
export async function ensurePackages(reporter, node, project) {
  const stamp = join(project, 'node_modules', '.proofdesk-stamp');
  const target = `node ${Number.parseInt(node.version, 10)} ${process.platform} ${process.arch}`;
  const isCurrent = () =>
    existsSync(stamp) && readFileSync(stamp, 'utf8') === target && matchesLockfile(project);
  if (isCurrent()) return;

  const path = join(
    cacheFolder(),
    `packages-${createHash('sha256').update(project).digest('hex').slice(0, 8)}.lock`,
  );
  await withLock(reporter, { path, doing: 'installing packages' }, async () => {
    if (isCurrent()) return;
    reporter.say('Installing packages with npm ci.');
    await rm(stamp, { force: true });
    try {
      const command = npmCommand(node.path, project, ['ci', '--include=dev', '--include=optional']);
      await runProgram(reporter, command, { cwd: project });
    } catch (error) {
      const detail = error instanceof Error ? error.message : String(error);
      throw new Error(`The packages could not be installed: ${detail}\nMend that, and try again.`, {
        cause: error,
      });
    }
    await mkdir(dirname(stamp), { recursive: true });
    await writeFile(stamp, target);
  });
}

/**
 * Compares with npm's own record of what it installed, so that a developer's `npm install NAME` does not
 * cause a second installation.
 * @param {string} project
 */
function matchesLockfile(project) {
  try {
    const wanted = readLockfile(join(project, 'package-lock.json'));
    const installed = readLockfile(join(project, 'node_modules', '.package-lock.json'));
    return Object.entries(wanted).every(([path, { version, integrity, optional }]) => {
      const found = installed[path];
      if (!found) return path === '' || optional;
      return found.version === version && found.integrity === integrity;
    });
  } catch {
    return false;
  }
}

/** @param {string} path */
function readLockfile(path) {
  /** @type {Lockfile} */
  const lockfile = JSON.parse(readFileSync(path, 'utf8'));
  return lockfile.packages;
}
