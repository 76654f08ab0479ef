import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Runs the npm that came with this Node, in a folder, with no install scripts. Every native module that is used ships
 * its binary: the scripts only fetch CUDA files and compile optional speed-ups for SSH. An npm that is installing
 * Proofdesk passes its own flags on in the environment, so two are set again.
 * @param {string} node
 * @param {string} folder
 * @param {string[]} args
 * @returns {[string, ...string[]]}
 */
export function npmCommand(node, folder, args) {
  const script = ['../lib', '.']
    .map((place) => join(dirname(node), place, 'node_modules/npm/bin/npm-cli.js'))
    .find((path) => existsSync(path));
  const flags = [...args, '--ignore-scripts', '--global=false', `--prefix=${folder}`, '--loglevel=http'];
  return script ? [node, script, ...flags] : ['npm', ...flags];
}
