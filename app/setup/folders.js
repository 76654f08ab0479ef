// The .js files in this folder also serve the launcher, so they run on Node 20 and import no package.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout, or the installed application. */
export const PROJECT = resolve(fileURLToPath(import.meta.url), '../../..');

/** Holds what set-up makes. It is outside the checkout so that it outlives a fresh clone. */
export function cacheFolder(env = process.env, platform = process.platform, home = homedir()) {
  if (env.PROOFDESK_CACHE) return resolve(env.PROOFDESK_CACHE);
  if (platform === 'darwin') return join(home, 'Library', 'Caches', 'proofdesk');
  if (platform === 'win32') {
    return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'proofdesk', 'Cache');
  }
  return join(env.XDG_CACHE_HOME || join(home, '.cache'), 'proofdesk');
}
