import { randomUUID } from 'node:crypto';
import { constants, copyFile, mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { messageOf, UserError } from '../model/errors.ts';
import type { Blobs } from './blobs.ts';

/** Names are relative to the folder. */
export interface NewFolder {
  /** Where to write a file. Its folder is made. */
  place(name: string): Promise<string>;
  write(name: string, content: string | Uint8Array | AsyncIterable<string>): Promise<void>;
  copy(name: string, blobs: Blobs, hash: string): Promise<void>;
}

/** Fills a folder that is new or empty, so that it appears whole or not at all. `what` begins an error's sentence. */
export async function writeNewFolder<T>(
  dir: string,
  what: string,
  fill: (folder: NewFolder) => Promise<T>,
): Promise<T> {
  if (!isAbsolute(dir)) throw new UserError(`Give the full path of the folder, not ${dir}.`);
  const partial = `${resolve(dir)}.${randomUUID()}.partial`;
  async function place(name: string): Promise<string> {
    await mkdir(dirname(join(partial, name)), { recursive: true });
    return join(partial, name);
  }
  try {
    const held = await readdir(dir).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (held?.length) throw new Error('the folder is not empty');
    await mkdir(partial, { recursive: true });
    await using _unfinished = { [Symbol.asyncDispose]: () => rm(partial, { recursive: true, force: true }) };
    const result = await fill({
      place,
      write: async (name, content) => writeFile(await place(name), content),
      async copy(name, blobs, hash) {
        const from = blobs.sourceOf(hash);
        if (from === undefined) throw new Error(`the workspace has lost its ${name}`);
        if (typeof from === 'string') await copyFile(from, await place(name), constants.COPYFILE_FICLONE);
        else await writeFile(await place(name), from);
      },
    });
    if (held) await rmdir(dir);
    await rename(partial, dir);
    return result;
  } catch (error) {
    throw new UserError(`${what} cannot be written to ${dir}: ${messageOf(error)}`);
  }
}
