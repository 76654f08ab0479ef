import { tryLock } from '../engine/lock.ts';
import { UserError } from '../model/errors.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { backUp, type BackupReport, restore } from '../store/backup.ts';
import { collectGarbage } from '../store/garbage.ts';
import { requireWorkspace } from '../store/workspace.ts';
import { type Invocation, print } from './invocation.ts';

export interface GcFlags {
  images?: boolean;
  dryRun?: boolean;
}

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
const sizeOf = ({ files, bytes }: BackupReport) =>
  `${files} ${files === 1 ? 'file' : 'files'}, ${megabytes(bytes)}`;

export async function backupCommand(invocation: Invocation, dir: string): Promise<void> {
  const json = await backUp(invocation.workspace, dir, invocation.signal);
  print(invocation, { json, lines: [`Backed ${invocation.workspace} up to ${dir}: ${sizeOf(json)}.`] });
}

export async function restoreCommand(invocation: Invocation, backup: string): Promise<void> {
  const json = await restore(backup, invocation.workspace, invocation.signal);
  print(invocation, {
    json,
    lines: [`Restored the backup of ${json.createdAt} to ${json.dir}: ${sizeOf(json)}.`],
  });
}

export async function gcCommand(invocation: Invocation, { images, dryRun = false }: GcFlags): Promise<void> {
  const { workspace: dir } = invocation;
  requireWorkspace(dir);
  using lock = tryLock(dir);
  if (!lock) throw new UserError(`An engine is running on ${dir}. Stop it first, with "proofdesk stop".`);
  const garbage = collectGarbage(dir, { dryRun });
  const old = images ? await oldImages(invocation, dryRun) : [];
  const verb = dryRun ? 'Would remove' : 'Removed';
  print(invocation, {
    json: { ...garbage, images: old, dryRun },
    lines: [
      `${verb} ${garbage.removed} unused ${garbage.removed === 1 ? 'blob' : 'blobs'}, ${megabytes(garbage.bytes)}.`,
      ...old.map((name) => `${verb} the image ${name}.`),
    ],
  });
}

async function oldImages(invocation: Invocation, dryRun: boolean): Promise<string[]> {
  const { ensureEngine } = await import('../desktop/engine.ts');
  const { removeOldImages } = await import('../desktop/old-images.ts');
  const setup = defaultSetupContext(invocation);
  return removeOldImages(await ensureEngine(setup), setup, dryRun);
}
