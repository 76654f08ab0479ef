import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { followOutput } from './progress.js';

/**
 * The path of the first of `names` that is on PATH or in one of `moreFolders`.
 * @param {string[]} names
 * @param {string[]} [moreFolders]
 */
export function findProgram(names, moreFolders = []) {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...moreFolders];
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name + suffix))).find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Runs one step of set-up and returns its standard output. Nothing reaches our own standard output, which
 * belongs to `--json`. A failure's message ends with the program's last lines.
 * @param {import('./progress.js').Reporter} reporter
 * @param {[string, ...string[]]} argv
 * @param {{cwd?: string, env?: NodeJS.ProcessEnv}} [options] `env` adds to this process's environment.
 */
export async function runProgram(reporter, [program, ...args], { cwd, env } = {}) {
  reporter.signal?.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: reporter.signal,
  });
  const output = followOutput(reporter);
  let printed = '';
  child.stdout.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
    printed += text;
    output.add(text);
  });
  child.stderr.setEncoding('utf8').on('data', output.add);
  try {
    await once(child, 'close');
  } finally {
    output.stop();
  }
  if (child.exitCode === 0) return printed;
  const ending = child.signalCode ?? `status ${child.exitCode}`;
  throw new Error(`${basename(program)} ended with ${ending}.\n${output.tail()}`.trim());
}
