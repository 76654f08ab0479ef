import { createHash } from 'node:crypto';
import type { Format, Variant } from '../format.ts';

/** Any file at all. Nothing is known of what in it matters, but zeros at its end may be mere padding. */
export const bytesFormat: Format = {
  name: 'bytes',
  compare({ after }) {
    const half = Math.floor(after.findLastIndex((byte) => byte !== 0) / 2);
    const variants = (): Variant[] => [
      { kind: 'near-miss', name: 'its second half is lost', bytes: () => after.subarray(0, half) },
      {
        kind: 'near-miss',
        name: 'its second half is zeros',
        bytes: () => Buffer.from(after).fill(0, Math.max(0, half)),
      },
    ];
    return { parts: new Map([['its bytes', createHash('sha256').update(after).digest('hex')]]), variants };
  },
};
