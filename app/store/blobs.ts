import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MissingError } from './missing.ts';

const HASH = /^[0-9a-f]{64}$/;

/** Files named by their SHA-256. */
export class Blobs {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  put(content: Uint8Array | string): string {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const hash = createHash('sha256').update(bytes).digest('hex');
    const path = this.#pathOf(hash);
    // Blobs are not synced to disk, so a power cut can leave a short one. Only that is ever written again.
    if (statSync(path, { throwIfNoEntry: false })?.size === bytes.length) return hash;
    mkdirSync(dirname(path), { recursive: true });
    const partial = `${path}.${randomUUID()}.partial`;
    try {
      writeFileSync(partial, bytes);
      renameSync(partial, path);
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    }
    return hash;
  }

  has(hash: string): boolean {
    return HASH.test(hash) && statSync(this.#pathOf(hash), { throwIfNoEntry: false }) !== undefined;
  }

  get(hash: string): Buffer {
    if (!this.has(hash)) throw new MissingError(`This workspace has no blob ${hash}.`);
    return readFileSync(this.#pathOf(hash));
  }

  #pathOf(hash: string): string {
    return join(this.#dir, hash.slice(0, 2), hash);
  }
}
