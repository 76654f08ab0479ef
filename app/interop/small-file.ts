import { readFileSync, statSync } from 'node:fs';
import { messageOf, UserError } from '../model/errors.ts';
import { MAX_EVIDENCE_FILE_BYTES } from '../model/evidence.ts';
import { megabytes } from '../verify/readers/unreadable.ts';

/** Reads a file that the user named, and parses it. Any fault becomes a `UserError` that names the file. */
export function parseSmallFile<T>(path: string, parse: (bytes: Buffer) => T): T {
  try {
    // Opening a pipe can block for ever, and a huge file need not be loaded to be refused.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(stats ? 'It is not a file.' : 'It does not exist.');
    if (stats.size > MAX_EVIDENCE_FILE_BYTES)
      throw new Error(`It is larger than ${megabytes(MAX_EVIDENCE_FILE_BYTES)}.`);
    return parse(readFileSync(path));
  } catch (error) {
    throw new UserError(`${path} cannot be read. ${messageOf(error)}`);
  }
}
