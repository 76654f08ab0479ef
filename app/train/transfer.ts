// Files of any size on a link, named by their SHA-256. `native/trainer/proofdesk_trainer/channel.py` is the other end.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { z } from 'zod';
import { blobHash } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { Link } from './sites/site.ts';
import { encodeFrame } from './wire.ts';

const CHUNK_BYTES = 4 * 1024 ** 2;

/** A file's chunks follow one another, and an empty one that is `last` ends it. */
export const chunkSchema = z.object({
  type: z.literal('chunk'),
  blob: blobHash,
  data: z.instanceof(Uint8Array),
  last: z.boolean(),
});
export type Chunk = z.infer<typeof chunkSchema>;

/** The engine's side of the files that a link asks for and pushes. */
export interface Files {
  /** Its path or its bytes. */
  sourceOf(blob: string): string | Buffer | undefined;
  /** A file is there once its last chunk has come and its content has been found to match its name. */
  receive(chunk: Chunk): void;
  abandon(blob: string): void;
}

/** Waits while the link is full, and returns early if it ends. */
export async function sendFile(link: Link, files: Pick<Files, 'sourceOf'>, blob: string): Promise<void> {
  const source = files.sourceOf(blob);
  if (source === undefined)
    throw new UserError(`it asked for the file ${blob}, which the engine does not have`);
  const chunks =
    typeof source === 'string' ? createReadStream(source, { highWaterMark: CHUNK_BYTES }) : [source];
  for await (const data of chunks) {
    if (link.input.destroyed) return;
    if (link.input.write(encodeFrame({ type: 'chunk', blob, data: data as Buffer, last: false }))) continue;
    await Promise.race([once(link.input, 'drain').catch(() => {}), link.ended]);
  }
  link.input.write(encodeFrame({ type: 'chunk', blob, data: new Uint8Array(), last: true }));
}
