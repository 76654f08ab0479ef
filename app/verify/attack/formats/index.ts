import { createHash } from 'node:crypto';
import type { Format } from '../format.ts';
import { csvFormat } from './csv.ts';
import { iniFormat } from './ini.ts';
import { jsonFormat } from './json.ts';
import { textFormat } from './text.ts';

/** Any file at all. Nothing is known of what in it matters. */
export const bytesFormat: Format = {
  name: 'bytes',
  compare: ({ after }) => ({
    parts: new Map([['its bytes', createHash('sha256').update(after).digest('hex')]]),
    variants: () => [
      {
        kind: 'near-miss',
        name: 'its second half is lost',
        bytes: () => after.subarray(0, Math.floor(after.length / 2)),
      },
      {
        kind: 'near-miss',
        name: 'its second half is zeros',
        bytes: () => Buffer.from(after).fill(0, Math.floor(after.length / 2)),
      },
    ],
  }),
};

/** From the most particular to the most general. A file is attacked in the first that reads it. */
export const FORMATS: readonly Format[] = [jsonFormat, csvFormat, iniFormat, textFormat, bytesFormat];
