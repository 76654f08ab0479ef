import { createHash, type Hash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { MissingError } from './missing.ts';
import type { PackedBlobs } from './packed-blobs.ts';

const HASH = /^[0-9a-f]{64}$/;
const MOST_PACKED_BYTES = 1024 * 1024;

/** Contents named by their SHA-256: files and, in a workspace, small ones packed in its database. */
export class Blobs {
  readonly #dir: string;
  readonly #packed: PackedBlobs | undefined;
  readonly #arriving = new Map<string, { partial: string; digest: Hash }>();

  constructor(dir: string, packed?: PackedBlobs) {
    this.#dir = dir;
    this.#packed = packed;
  }

  /** For what episodes hold many of. It takes far less room than `put`, and gives no file. */
  pack(content: Uint8Array | string): string {
    const bytes =
      typeof content === 'string'
        ? Buffer.from(content)
        : Buffer.from(content.buffer, content.byteOffset, content.length);
    if (!this.#packed || bytes.length > MOST_PACKED_BYTES) return this.put(bytes);
    const hash = createHash('sha256').update(bytes).digest('hex');
    this.#packed.add(hash, bytes);
    return hash;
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

  /** Takes a file that is too large for memory, piece by piece. It is synced, since it cannot be made again. */
  receive({ blob, data, last }: { blob: string; data: Uint8Array; last: boolean }): void {
    const path = this.#pathOf(blob);
    const file = this.#arriving.get(blob) ?? {
      partial: `${path}.${randomUUID()}.partial`,
      digest: createHash('sha256'),
    };
    this.#arriving.set(blob, file);
    try {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(file.partial, data, { flush: last });
      file.digest.update(data);
      if (!last) return;
      if (file.digest.digest('hex') !== blob) throw new Error(`The file ${blob} arrived damaged.`);
      renameSync(file.partial, path);
      this.#arriving.delete(blob);
    } catch (error) {
      this.abandon(blob);
      throw error;
    }
  }

  /** Forgets the pieces of a file whose sender has gone. */
  abandon(blob: string): void {
    const file = this.#arriving.get(blob);
    this.#arriving.delete(blob);
    if (file) rmSync(file.partial, { force: true });
  }

  /** The other must be on the same file system. */
  moveTo(other: Blobs, hash: string): void {
    mkdirSync(dirname(other.#pathOf(hash)), { recursive: true });
    renameSync(this.#pathOf(hash), other.#pathOf(hash));
  }

  /** Removes a file. Nothing counts who names a blob, so the caller must know that nobody does. */
  remove(hash: string): void {
    if (this.pathOf(hash)) rmSync(this.#pathOf(hash));
  }

  /** Nothing for a blob that is only packed. */
  pathOf(hash: string): string | undefined {
    const isThere = HASH.test(hash) && statSync(this.#pathOf(hash), { throwIfNoEntry: false }) !== undefined;
    return isThere ? this.#pathOf(hash) : undefined;
  }

  /** The bytes of a packed blob, or the path of a file, which may be too large for memory. */
  sourceOf(hash: string): Buffer | string | undefined {
    return HASH.test(hash) ? (this.#packed?.find(hash) ?? this.pathOf(hash)) : undefined;
  }

  has(hash: string): boolean {
    return HASH.test(hash) && (this.#packed?.has(hash) === true || this.pathOf(hash) !== undefined);
  }

  get(hash: string): Buffer {
    const source = this.sourceOf(hash);
    if (source === undefined) throw new MissingError(`This workspace has no blob ${hash}.`);
    return typeof source === 'string' ? readFileSync(source) : source;
  }

  #pathOf(hash: string): string {
    return join(this.#dir, hash.slice(0, 2), hash);
  }
}
