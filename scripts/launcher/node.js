import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { createCondaEnvironment, findConda } from '../../app/setup/conda.js';
import { cacheFolder } from '../../app/setup/folders.js';
import { runProgram } from '../../app/setup/programs.js';
import { followOutput } from '../../app/setup/progress.js';
import { provideFolder } from '../../app/setup/provide.js';

/** @typedef {import('../../app/setup/progress.js').Reporter} Reporter */
/** @typedef {{path: string, version: string}} NodeProgram */

export const NODE_VERSION = '24.16.0';
/** The first with everything that the code uses; the last to arrive was `mkdtempDisposable`. */
const OLDEST = { major: 24, minor: 4 };
const WINDOWS = process.platform === 'win32';

/** @param {string} version */
export function isNewEnough(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > OLDEST.major || (major === OLDEST.major && minor >= OLDEST.minor);
}

/**
 * The running Node if it is new enough, and otherwise one in the cache folder.
 * @param {Reporter} reporter
 * @returns {Promise<NodeProgram>}
 */
export async function ensureNode(reporter, current = process.versions.node) {
  if (isNewEnough(current)) return { path: process.execPath, version: current };

  const folder = join(cacheFolder(), `node-${NODE_VERSION}-${process.arch}`);
  const path = WINDOWS ? join(folder, 'node.exe') : join(folder, 'bin', 'node');
  const conda = findConda();
  const routes = [{ how: 'from its official archive', make: () => download(reporter, folder) }];
  if (conda) {
    const make = () => createCondaEnvironment(reporter, conda, folder, [`nodejs=${NODE_VERSION}`]);
    routes.unshift({ how: `with ${basename(conda)}`, make });
  }
  await provideFolder(reporter, { folder, inputs: NODE_VERSION, doing: 'setting up Node' }, async () => {
    for (const { how, make } of routes) {
      reporter.say(`Node ${current} is too old. Setting up Node ${NODE_VERSION} ${how}, in ${folder}.`);
      try {
        await make();
        await runProgram(reporter, [path, '--version']);
        return;
      } catch (error) {
        reporter.signal?.throwIfAborted();
        reporter.say(`That failed: ${error instanceof Error ? error.message : String(error)}`);
        await rm(folder, { recursive: true, force: true });
      }
    }
    throw new Error(
      `Proofdesk needs Node ${OLDEST.major}.${OLDEST.minor} or later and could not get it. ` +
        'Install it from https://nodejs.org (or with: nvm install 24), and try again.',
    );
  });
  return { path, version: NODE_VERSION };
}

/** @param {Reporter} reporter @param {string} folder */
async function download(reporter, folder) {
  const mirror = (process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist').replace(/\/+$/, '');
  const release = `${mirror}/v${NODE_VERSION}`;
  const kind = WINDOWS ? `win-${process.arch}.zip` : `${process.platform}-${process.arch}.tar.gz`;
  const name = `node-v${NODE_VERSION}-${kind}`;

  const sums = (await fetchBytes(reporter, `${release}/SHASUMS256.txt`)).toString().split('\n');
  const expected = sums.map((line) => line.trim().split(/\s+/)).find(([, file]) => file === name)?.[0];
  if (!expected) throw new Error(`${release} lists no ${name}.`);
  const bytes = await fetchBytes(reporter, `${release}/${name}`);
  if (createHash('sha256').update(bytes).digest('hex') !== expected) {
    throw new Error(`${name} does not match its published checksum.`);
  }

  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), bytes);
  // The tar that comes with Windows also reads zip files.
  await runProgram(reporter, ['tar', '-xf', name, '--strip-components=1', '--no-same-owner'], {
    cwd: folder,
  });
  await rm(join(folder, name));
}

/** @param {Reporter} reporter @param {string} url */
async function fetchBytes(reporter, url) {
  const output = followOutput(reporter);
  try {
    const response = await fetch(url, { signal: reporter.signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    /** @type {AsyncIterable<Uint8Array>} */
    const body = response.body;
    const chunks = [];
    let size = 0;
    for await (const chunk of body) {
      chunks.push(chunk);
      size += chunk.length;
      output.add(`${Math.round(size / 1e6)} MB`);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    const reason = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const message = reason instanceof Error ? reason.message : String(reason);
    throw new Error(`Could not download ${url}: ${message}`, { cause: error });
  } finally {
    output.stop();
  }
}
