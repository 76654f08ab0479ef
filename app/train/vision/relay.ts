import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../model/errors.ts';
import { Blobs } from '../../store/blobs.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Chunk, Files } from '../transfer.ts';

/**
 * Holds what a trainer pushes, apart from the workspace's blobs: weights on their way to a sampler, and a checkpoint until
 * it is whole. So neither piles up, even after a crash. A workspace runs one job at a time, and so has one relay.
 */
export class Relay implements Files, Disposable {
  readonly #workspace: Workspace;
  readonly #others: Pick<Files, 'sourceOf'>;
  readonly #dir: string;
  readonly #held: Blobs;

  constructor(workspace: Workspace, others: Pick<Files, 'sourceOf'>) {
    this.#workspace = workspace;
    this.#others = others;
    this.#dir = join(workspace.dir, 'relay');
    this.#held = new Blobs(this.#dir);
    this.clear();
  }

  sourceOf(blob: string): string | Buffer | undefined {
    return this.#others.sourceOf(blob) ?? this.#held.sourceOf(blob);
  }

  receive(chunk: Chunk): void {
    this.#held.receive(chunk);
  }

  abandon(blob: string): void {
    this.#held.abandon(blob);
  }

  /** Moves files into the workspace. */
  keep(blobs: readonly string[]): void {
    const missing = blobs.find((blob) => !this.#held.has(blob) && !this.#workspace.blobs.has(blob));
    if (missing !== undefined) throw new UserError(`The trainer did not send the file ${missing}.`);
    for (const blob of blobs) if (this.#held.has(blob)) this.#held.moveTo(this.#workspace.blobs, blob);
  }

  clear(): void {
    rmSync(this.#dir, { recursive: true, force: true });
  }

  [Symbol.dispose](): void {
    this.clear();
  }
}
