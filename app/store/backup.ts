import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { chmod, copyFile, open, readdir, readFile } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import Database from 'better-sqlite3';
import { z } from 'zod';
import { messageOf, UserError } from '../model/errors.ts';
import { SAMPLE } from '../model/settings.ts';
import { refuseUnlessOurs } from './database.ts';
import { type NewFolder, writeNewFolder } from './new-folder.ts';
import { BACKUP_MANIFEST, DATABASE_FILE, requireWorkspace } from './workspace.ts';

const BACKUP_FORMAT = 1;
/** The engine's token, its lock and weights in transit belong to one engine, and stay behind. */
const KEPT_FOLDERS = ['blobs', 'logs', 'runs', 'uploads'];
/** No command takes a backup for a workspace, and so changes it. */
const SNAPSHOT = `${DATABASE_FILE}.backup`;

const manifestSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  /** Only shown, so no spelling of it stands in the way of a restore. */
  createdAt: z.string(),
  /** The SHA-256 of each file, by its name with forward slashes. */
  files: z.record(
    z.string().refine((name) => !isAbsolute(name) && !name.split(/[/\\]/).includes('..')),
    z.string(),
  ),
});

export interface BackupReport {
  dir: string;
  files: number;
  bytes: number;
  createdAt: string;
}

/** Copies a workspace as of one moment, whether or not its engine is running. The workspace is not changed. */
export async function backUp(workspace: string, dir: string, signal?: AbortSignal): Promise<BackupReport> {
  requireWorkspace(workspace);
  if (!relative(workspace, dir).split(sep).includes('..') && !isAbsolute(relative(workspace, dir)))
    throw new UserError(`A backup must lie outside its workspace, and ${dir} is inside.`);
  return writeNewFolder(dir, 'The backup', async (folder) => {
    await chmod(await folder.place('.'), 0o700);
    const createdAt = new Date().toISOString();
    const copy = new Copy(folder, signal);
    await copy.workspace(workspace, '');
    if (existsSync(join(workspace, SAMPLE, DATABASE_FILE)))
      await copy.workspace(join(workspace, SAMPLE), `${SAMPLE}/`);
    const manifest = { format: BACKUP_FORMAT, createdAt, files: Object.fromEntries(copy.hashes) };
    await folder.write(BACKUP_MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`);
    await sync(await folder.place(BACKUP_MANIFEST));
    return { dir, files: copy.hashes.size, bytes: copy.bytes, createdAt };
  });
}

/** Makes a workspace of a backup, in a folder that is new or empty. Every file is checked. */
export async function restore(backup: string, dir: string, signal?: AbortSignal): Promise<BackupReport> {
  const { files, createdAt } = await readManifest(backup);
  if (existsSync(join(dir, DATABASE_FILE))) {
    throw new UserError(
      `${dir} is a workspace already, and restoring never overwrites one. Move it away, or name another with --workspace.`,
    );
  }
  return writeNewFolder(resolve(dir), 'The workspace', async (folder) => {
    await chmod(await folder.place('.'), 0o700);
    const copy = new Copy(folder, signal);
    for (const [name, hash] of Object.entries(files)) {
      const isSnapshot = name === SNAPSHOT || name === `${SAMPLE}/${SNAPSHOT}`;
      const to = isSnapshot ? name.replace(SNAPSHOT, DATABASE_FILE) : name;
      if (!(await copy.file(join(backup, name), to))) throw new Error(`the backup has lost its ${name}`);
      if (copy.hashes.get(to) !== hash) throw new Error(`the backup's ${name} is damaged`);
      if (isSnapshot) refuseUnlessOurs(join(backup, name));
    }
    return { dir, files: copy.hashes.size, bytes: copy.bytes, createdAt };
  });
}

async function readManifest(backup: string) {
  const path = join(backup, BACKUP_MANIFEST);
  if (!existsSync(path)) throw new UserError(`${backup} is not a backup: it has no ${BACKUP_MANIFEST}.`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  }
  const format = z.object({ format: z.number() }).safeParse(json).data?.format ?? 0;
  if (format > BACKUP_FORMAT)
    throw new UserError(`${backup} was made by a newer Proofdesk. Update Proofdesk.`);
  const { data: manifest, error } = manifestSchema.safeParse(json);
  if (error) throw new UserError(`${path} is damaged:\n${z.prettifyError(error)}`);
  if (!manifest.files[SNAPSHOT]) throw new UserError(`${path} is damaged: it lists no database.`);
  return manifest;
}

class Copy {
  readonly hashes = new Map<string, string>();
  bytes = 0;
  readonly #folder: NewFolder;
  readonly #signal: AbortSignal | undefined;

  constructor(folder: NewFolder, signal: AbortSignal | undefined) {
    this.#folder = folder;
    this.#signal = signal;
  }

  /**
   * A file is written before the row that names it, so the pass after the snapshot finds all new ones. The pass before
   * it keeps a checkpoint that training prunes meanwhile.
   */
  async workspace(from: string, prefix: string): Promise<void> {
    refuseUnlessOurs(join(from, DATABASE_FILE));
    await this.#files(from, prefix, ['blobs']);
    const snapshot = await this.#folder.place(prefix + SNAPSHOT);
    const db = new Database(join(from, DATABASE_FILE), { readonly: true });
    try {
      db.prepare('VACUUM INTO ?').run(snapshot);
    } finally {
      db.close();
    }
    await this.#note(prefix + SNAPSHOT, snapshot);
    await this.#files(from, prefix, KEPT_FOLDERS);
  }

  /** Says whether the file was there. */
  async file(from: string, name: string): Promise<boolean> {
    this.#signal?.throwIfAborted();
    const to = await this.#folder.place(name);
    try {
      await copyFile(from, to, constants.COPYFILE_FICLONE);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return false;
    }
    await this.#note(name, to);
    return true;
  }

  async #files(from: string, prefix: string, folders: string[]): Promise<void> {
    for (const folder of folders.filter((name) => existsSync(join(from, name)))) {
      for (const entry of await readdir(join(from, folder), { recursive: true, withFileTypes: true })) {
        const path = join(entry.parentPath, entry.name);
        const name = prefix + relative(from, path).replaceAll(sep, '/');
        const isUnfinished = folder === 'blobs' && name.endsWith('.partial');
        if (entry.isFile() && !isUnfinished && !this.hashes.has(name)) await this.file(path, name);
      }
    }
  }

  async #note(name: string, path: string): Promise<void> {
    const [file, digest] = [createReadStream(path), createHash('sha256')];
    await pipeline(file, digest, { signal: this.#signal });
    await sync(path);
    this.hashes.set(name, digest.digest('hex'));
    this.bytes += file.bytesRead;
  }
}

async function sync(path: string): Promise<void> {
  await using file = await open(path, 'r+');
  await file.sync();
}
