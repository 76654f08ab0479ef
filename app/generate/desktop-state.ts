import type { DesktopPool } from '../desktop/pool.ts';
import { messageOf, UserError } from '../model/errors.ts';
import { evidenceKey, type EvidenceSource } from '../model/evidence.ts';
import { HOME } from '../model/paths.ts';
import { VIEW_SCHEMA } from '../packs/editor/settings.ts';
import type { DesktopState } from '../packs/family.ts';

const ATTEMPTS = 3;
const HOME_FOLDER: EvidenceSource = { kind: 'folder', path: HOME };

async function readOnce(pool: DesktopPool, signal: AbortSignal): Promise<DesktopState> {
  await using lease = await pool.lease({ signal });
  const listing = (await lease.desktop.collect([HOME_FOLDER]))[evidenceKey(HOME_FOLDER)];
  if (listing?.kind !== 'folder') throw new Error(`${HOME} cannot be listed.`);
  // The settings file holds only what differs from the defaults, so the settings system itself is asked.
  const { status, output } = await lease.desktop.run(['gsettings', 'list-recursively', VIEW_SCHEMA]);
  if (status !== 0) throw new Error(`gsettings failed: ${output.trim()}`);

  const editorSettings: Record<string, string> = {};
  for (const line of output.split('\n')) {
    const [schema, key, ...value] = line.split(' ');
    if (schema === VIEW_SCHEMA && key) editorSettings[key] = value.join(' ');
  }
  return {
    home: listing.entries.map(({ path }) => path).filter((path) => !path.startsWith('.')),
    editorSettings,
  };
}

/** Looks into a clean desktop, so that families draft from what is really there. */
export async function readDesktopState(pool: DesktopPool, signal: AbortSignal): Promise<DesktopState> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readOnce(pool, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (attempt === ATTEMPTS) {
        throw new UserError(`A clean desktop could not be read: ${messageOf(error)}`, { cause: error });
      }
    }
  }
}
