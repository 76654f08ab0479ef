import { createHash } from 'node:crypto';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import type { Evidence } from '../model/evidence.ts';
import { Random } from '../model/random.ts';
import { builtInSheets } from '../packs/calc/tables.ts';
import { writeWorkbook } from '../packs/calc/writer.ts';
import { firstDifference } from './same-evidence.ts';

const FOLDER = { kind: 'folder', path: '/home/user' } as const;
const FILE = { kind: 'file', path: '/home/user/a' } as const;

function holding(content: Uint8Array | string): Evidence {
  const sha256 = createHash('sha256').update(content).digest('hex');
  return {
    'file:/home/user/a': { kind: 'file', base64: Buffer.from(content).toString('base64') },
    'folder:/home/user': {
      kind: 'folder',
      entries: ['.~lock.a#', 'a'].map((path) => ({ path, type: 'file', sha256 })),
    },
  };
}

const book = (seed: number) => writeWorkbook(builtInSheets(new Random(seed)));
const resaved = zipSync(unzipSync(book(1)), { level: 0 });

test.each([
  ['a workbook that was saved again', book(1), resaved, undefined],
  ['settings in another order', '[a]\nb=1\nc=2\n', '[a]\nc=2\nb=1\n', undefined],
  ['another workbook', book(1), book(2), FILE.path],
  ['another setting', '[a]\nb=1\n', '[a]\nb=2\n', FILE.path],
  ['another heading, which looks like a comment', '# Pears\n', '# Plums\n', FILE.path],
  ['lines in another order', 'pears\nplums\n', 'plums\npears\n', FILE.path],
])('%s', (_, one, other, difference) => {
  expect(firstDifference([FOLDER, FILE], holding(one), holding(other))).toBe(difference);
});

test('a file that was only listed must have the same bytes', () => {
  expect(firstDifference([FOLDER], holding(book(1)), holding(resaved))).toBe(FILE.path);
});
