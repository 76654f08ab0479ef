import { findProgram, runProgram } from './programs.js';

export function findConda() {
  return findProgram(['micromamba', 'mamba', 'conda']);
}

/**
 * Makes an environment from conda-forge alone, whatever channels the user has configured.
 * @param {import('./progress.js').Reporter} reporter
 * @param {string} conda
 * @param {string} folder
 * @param {string[]} packages
 */
export async function createCondaEnvironment(reporter, conda, folder, packages) {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await runProgram(reporter, [conda, 'create', '--yes', '--prefix', folder, ...channel, ...packages]);
}
