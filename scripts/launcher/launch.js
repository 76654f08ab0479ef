// The launcher runs on Node 20 before any package is installed, so it is plain JavaScript.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { PROJECT } from '../../app/setup/folders.js';
import { exitStatusOf, startChild, watchForStop } from './child.js';
import { ensureNode } from './node.js';
import { ensurePackages } from './packages.js';

/** An installed package has no lockfile. It is built already, and npm has installed what it needs. */
export const IS_CHECKOUT = existsSync(join(PROJECT, 'package-lock.json'));

/**
 * Sets up Node and the packages, runs a file of the project, and returns its exit status.
 * @param {string} script
 * @param {string[]} args
 */
export async function launch(script, args) {
  const stop = watchForStop();
  const reporter = { say: (/** @type {string} */ message) => console.error(message), signal: stop.signal };
  try {
    const node = await ensureNode(reporter);
    // Tools that start with `#!/usr/bin/env node` must find the same Node.
    process.env.PATH = [dirname(node.path), process.env.PATH].join(delimiter);
    if (IS_CHECKOUT) await ensurePackages(reporter, node, PROJECT);
    stop.signal.throwIfAborted();
    return await startChild([node.path, join(PROJECT, script), ...args], { cwd: usersFolder() }).status;
  } catch (error) {
    if (stop.signal.aborted) return exitStatusOf(stop.received());
    console.error(error instanceof Error ? error.message : error);
    return 2;
  }
}

/** npm runs scripts in the checkout, but relative paths mean the folder that the user typed them in. */
function usersFolder() {
  const { INIT_CWD, npm_lifecycle_event: script } = process.env;
  const movedByNpm = resolve() === PROJECT && (script === 'proofdesk' || script === 'start');
  return movedByNpm ? INIT_CWD : undefined;
}
