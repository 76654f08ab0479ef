import { UserError } from '../../model/errors.ts';
import { MAX_EVIDENCE_FILE_BYTES } from '../../model/evidence.ts';

/** A file is not what its reader expects. The message is a sentence about the file that does not name it. */
export class UnreadableError extends UserError {
  override name = 'UnreadableError';
}

export function megabytes(bytes: number): string {
  return `${bytes / 2 ** 20} MB`;
}

export function refuseOversized(bytes: Uint8Array): void {
  if (bytes.length > MAX_EVIDENCE_FILE_BYTES) {
    throw new UnreadableError(`It is larger than ${megabytes(MAX_EVIDENCE_FILE_BYTES)}.`);
  }
}

/** Returns a function that adds up amounts, and refuses the file once they pass the limit. */
export function budget(limit: number, message: string): (amount: number) => void {
  let total = 0;
  return (amount) => {
    total += amount;
    if (total > limit) throw new UnreadableError(message);
  };
}
