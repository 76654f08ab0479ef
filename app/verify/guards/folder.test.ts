import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { FolderEntry } from '../../model/evidence.ts';
import { VerifierBuilder } from '../build.ts';
import { checkEntry } from '../checks/entry.ts';
import { grade } from '../grade.ts';
import { evidenceOf } from '../testing.ts';
import { guardFolder } from './folder.ts';

const hash = (text: string) => createHash('sha256').update(text).digest('hex');
const file = (path: string, text = ''): FolderEntry => ({
  path,
  type: 'file',
  size: text.length,
  sha256: hash(text),
});
const folder = (path: string): FolderEntry => ({ path, type: 'folder' });

describe('moving a file', () => {
  const verifier = new VerifierBuilder()
    .entry('It has arrived', '/home/user/Old/a', 'file', hash('A'))
    .entry('It has left', '/home/user/a', 'absent')
    .build({ mayChange: ['a', 'Old/a'] });
  const rest = [folder('Old'), file('b', 'B')];
  const status = (end: FolderEntry[]) =>
    grade(verifier, { start: evidenceOf('', [...rest, file('a', 'A')]), end: evidenceOf('', end) }).status;

  test('passes', () => {
    expect(status([...rest, file('Old/a', 'A')])).toBe('pass');
  });

  test.each<[string, FolderEntry[]]>([
    ['doing nothing', [...rest, file('a', 'A')]],
    ['a copy', [...rest, file('a', 'A'), file('Old/a', 'A')]],
    ['an empty file of that name', [...rest, file('Old/a')]],
    ['a link', [...rest, { path: 'Old/a', type: 'link' }]],
    ['a deleted bystander', [folder('Old'), file('Old/a', 'A')]],
    ['an edited bystander of the same size', [folder('Old'), file('Old/a', 'A'), file('b', 'C')]],
    ['a stray folder', [...rest, file('Old/a', 'A'), folder('New')]],
  ])('fails on %s', (_name, end) => {
    expect(status(end)).toBe('fail');
  });
});

test('a path covers itself, and /** what is below it', () => {
  const allows = (pattern: string, path: string) =>
    guardFolder({ kind: 'folder', mayChange: [pattern] }, [], [file(path)]).passed;
  expect([allows('a', 'a'), allows('a/**', 'a/b/c')]).toEqual([true, true]);
  expect([allows('a', 'a/b'), allows('a', 'ab'), allows('a/**', 'ab/c'), allows('*', 'a')]).not.toContain(
    true,
  );
});

test("only LibreOffice's lock beside an existing file is tolerated", () => {
  const start = [folder('d'), file('d/a.xlsx')];
  const guard = (before: FolderEntry[], after: FolderEntry[]) =>
    guardFolder({ kind: 'folder', mayChange: [] }, [...start, ...before], [...start, ...after]).passed;
  const lock = file('d/.~lock.a.xlsx#');
  expect([guard([], [lock]), guard([lock], []), guard([lock], [file(lock.path, 'later')])]).toEqual([
    true,
    true,
    true,
  ]);
  const strays = [
    'd/.~lock.b.xlsx#',
    '.~lock.a.xlsx#',
    '.~lock.d#',
    'd/.~lock.a.xlsx',
    'd/a.xlsx~',
    'd/lu1.tmp',
  ];
  expect(strays.filter((path) => guard([], [file(path)]))).toEqual([]);
  expect(guard([], [folder(lock.path)])).toBe(false);
});

test('an empty folder holds nothing, and a locked one proves no absence', () => {
  const empty = { kind: 'entry', path: 'a', is: 'empty-folder' } as const;
  expect(checkEntry(empty, [folder('a'), file('ab')]).passed).toBe(true);
  expect(checkEntry(empty, [folder('a'), file('a/b')]).passed).toBe(false);
  expect(checkEntry(empty, [file('a')]).passed).toBe(false);
  const locked: FolderEntry[] = [{ path: 'a', type: 'unreadable' }];
  expect(() => checkEntry({ kind: 'entry', path: 'a/b', is: 'absent' }, locked)).toThrow(/permissions/);
});
