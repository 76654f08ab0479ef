import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { UserError } from '../model/errors.ts';
import {
  MAX_DOCUMENT_BYTES,
  MAX_DOCUMENT_ENTRIES,
  MAX_TOTAL_DOCUMENT_BYTES,
  readDocuments,
} from './documents.ts';

const FIXTURES = join(import.meta.dirname, '../../fixtures/documents');
const onWindows = process.platform === 'win32';

function folderOf(files: Record<string, string | Uint8Array>): string {
  const dir = mkdtempSync(join(tmpdir(), 'proofdesk-documents-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

async function reasonsIn(dir: string): Promise<Record<string, string>> {
  const { documents, skipped } = await readDocuments(dir);
  expect(documents.map(({ name }) => name)).toEqual(['good.txt']);
  return Object.fromEntries(skipped.map(({ name, reason }) => [name, reason]));
}

test('reads every sample document, in order of name and byte for byte', async () => {
  const { documents, skipped } = await readDocuments(FIXTURES);
  expect(skipped).toEqual([]);
  expect(documents.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'text README.md',
    'csv exports/marktverkauf.csv',
    'csv exports/seed-library.csv',
    'csv exports/weather.tsv',
    'text notes/opening-checklist.md',
    'text notes/spring-meeting.txt',
    'text notes/watering rota.txt',
    'workbook workbooks/budget.xlsx',
    'workbook workbooks/harvest log.xlsx',
    'workbook workbooks/tools.xlsx',
  ]);
  for (const { name, bytes } of documents)
    expect(readFileSync(join(FIXTURES, name)).equals(bytes)).toBe(true);
  expect(documents[1]).toHaveProperty('rows.0', ['Datum', 'Artikel', 'Menge', 'Preis', 'Stand']);
  expect(documents[1]).toHaveProperty('rows.4', [
    '11.05.2024',
    'Radieschen',
    '18',
    '1,20',
    'Marktplatz; Ecke',
  ]);
  expect(documents[8]).toHaveProperty('sheets.0.rows.1', [45_446, 'Lettuce', 'East 1', 4.2, 2]);
});

test('reads UTF-16, upper-case extensions and text with no extension', async () => {
  const dir = folderOf({
    'A.CSV': Buffer.from('\uFEFFa\tb\r\n1\té\r\n', 'utf16le'),
    TODO: 'Water the beans',
  });
  expect((await readDocuments(dir)).documents).toMatchObject([
    {
      kind: 'csv',
      rows: [
        ['a', 'b'],
        ['1', 'é'],
      ],
    },
    { kind: 'text', text: 'Water the beans' },
  ]);
});

test('names each unreadable file with its reason', async () => {
  const dir = folderOf({
    'good.txt': 'Fine',
    'deep/cut.xlsx': readFileSync(join(FIXTURES, 'workbooks/budget.xlsx')).subarray(0, 3000),
    'secret.xlsx': Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    'binary.txt': Buffer.from([1, 2, 3, 4, 0, 255, 7]),
    'open-quote.csv': 'a,b\n"never closed,1\n',
    'empty.txt': '',
    'blank.csv': '\uFEFF,,\r\n',
    'huge.txt': '',
    'photo.png': 'x',
  });
  truncateSync(join(dir, 'huge.txt'), MAX_DOCUMENT_BYTES + 1);
  expect(await reasonsIn(dir)).toEqual({
    'deep/cut.xlsx': expect.stringContaining('damaged'),
    'secret.xlsx': expect.stringContaining('password'),
    'binary.txt': expect.stringContaining('binary'),
    'open-quote.csv': expect.stringContaining('never closed'),
    'empty.txt': 'It is empty.',
    'blank.csv': 'It is empty.',
    'huge.txt': 'It is larger than 16 MB.',
    'photo.png': expect.stringContaining('.png are not supported'),
  });
});

test.skipIf(onWindows)('neither blocks on a pipe nor loops through links', async () => {
  const dir = folderOf({ '.target': 'Fine' });
  symlinkSync('.target', join(dir, 'good.txt'));
  symlinkSync('nowhere', join(dir, 'dangling.txt'));
  symlinkSync('circle.txt', join(dir, 'circle.txt'));
  symlinkSync('.', join(dir, 'again'));
  execFileSync('mkfifo', [join(dir, 'pipe.csv')]);
  expect(await reasonsIn(dir)).toEqual({
    'dangling.txt': expect.stringContaining('does not exist'),
    'circle.txt': expect.stringContaining('circle'),
    again: expect.stringContaining('link to a folder'),
    'pipe.csv': expect.stringContaining('pipe'),
  });
});

// Root may read anything.
test.skipIf(onWindows || process.getuid?.() === 0)('names what it may not read', async () => {
  const dir = folderOf({ 'good.txt': 'Fine', 'private.txt': 'Mine', 'closed/inner.txt': 'Mine' });
  for (const name of ['private.txt', 'closed']) chmodSync(join(dir, name), 0);
  onTestFinished(() => chmodSync(join(dir, 'closed'), 0o700));
  const reason = 'There is no permission to read it.';
  expect(await reasonsIn(dir)).toEqual({ 'private.txt': reason, 'closed/': reason });
});

test('passes over hidden files and lock files in silence', async () => {
  const clutter = [
    '.DS_Store',
    '.git/config',
    '~$budget.xlsx',
    '.~lock.budget.xlsx#',
    'Thumbs.db',
    'desktop.ini',
  ];
  const dir = folderOf(Object.fromEntries(['good.txt', ...clutter].map((name) => [name, 'Text'])));
  expect(await reasonsIn(dir)).toEqual({});
});

test('says why a folder is of no use', async () => {
  const dir = folderOf({ 'only.txt': '' });
  await expect(readDocuments(dir)).rejects.toBeInstanceOf(UserError);
  await expect(readDocuments(dir)).rejects.toThrow(/no readable .*\n {2}only\.txt: It is empty/);
  await expect(readDocuments(join(dir, 'missing'))).rejects.toThrow(/missing\. It does not exist/);
  await expect(readDocuments(join(dir, 'only.txt'))).rejects.toThrow(/only\.txt\. It is not a folder/);
});

test('refuses too many bytes and too many files', async () => {
  const emptyFiles = (length: number) =>
    Object.fromEntries(Array.from({ length }, (_, index) => [`${index}.txt`, '']));
  const files = emptyFiles(MAX_TOTAL_DOCUMENT_BYTES / MAX_DOCUMENT_BYTES + 1);
  const heavy = folderOf(files);
  for (const name of Object.keys(files)) truncateSync(join(heavy, name), MAX_DOCUMENT_BYTES);
  await expect(readDocuments(heavy)).rejects.toThrow('more than 256 MB');
  await expect(readDocuments(folderOf(emptyFiles(MAX_DOCUMENT_ENTRIES + 1)))).rejects.toThrow(
    'more than 10,000',
  );
}, 30_000);

test('stops when aborted', async () => {
  await expect(readDocuments(FIXTURES, AbortSignal.abort(new Error('Stopped')))).rejects.toThrow('Stopped');
});
