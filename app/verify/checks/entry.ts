import type { FolderEntry } from '../../model/evidence.ts';
import { isWithin, type CheckOf } from '../graph.ts';
import { UnreadableError } from '../readers/unreadable.ts';
import { count, fail, pass, type Verdict } from '../verdict.ts';

const WORDS = {
  file: 'a file',
  folder: 'a folder',
  'empty-folder': 'an empty folder',
  absent: 'nothing',
  link: 'a link',
  other: 'a special file',
  unreadable: 'something unreadable',
};

export function describeEntry(entry: Pick<FolderEntry, 'type' | 'size' | 'sha256'> | undefined): string {
  if (entry?.type !== 'file') return WORDS[entry?.type ?? 'absent'];
  const size = entry.size === undefined ? '' : ` of ${count(entry.size, 'byte')}`;
  return `a file${size}${entry.sha256 === undefined ? '' : ` with SHA-256 ${entry.sha256.slice(0, 12)}…`}`;
}

export function checkEntry(check: CheckOf<'entry'>, entries: FolderEntry[]): Verdict {
  const { path, is, sha256, mode, target } = check;
  // What a locked folder hides is unknown, which is not the same as absent.
  const locked = entries.find((entry) => entry.type === 'unreadable' && isWithin(path, entry.path));
  if (locked) throw new UnreadableError(`The permissions of ${locked.path} hide its contents.`);

  const entry = entries.find((candidate) => candidate.path === path);
  const expected = sha256 === undefined ? WORDS[is] : describeEntry({ type: 'file', sha256 });
  const found = describeEntry(entry);
  if (!entry) {
    return is === 'absent'
      ? pass(`${path} does not exist.`, expected)
      : fail(`${path} is missing.`, expected, found);
  }
  if (is === 'absent') return fail(`${path} exists.`, expected, found);
  if (entry.type !== (is === 'empty-folder' ? 'folder' : is)) {
    return fail(`${path} is ${WORDS[entry.type]}, not ${WORDS[is]}.`, expected, found);
  }
  if (sha256 !== undefined && entry.sha256 !== sha256)
    return fail(`${path} has other contents.`, expected, found);
  if (mode !== undefined && entry.mode !== Number.parseInt(mode, 8))
    return fail(`${path} has other permissions.`, mode, entry.mode?.toString(8) ?? 'none');
  if (target !== undefined && entry.target !== target)
    return fail(`${path} points elsewhere.`, target, entry.target ?? 'nothing');
  const inside = is === 'empty-folder' && entries.find((other) => other.path.startsWith(`${path}/`));
  if (inside) return fail(`${path} is not empty.`, expected, `a folder that holds ${inside.path}`);
  return pass(
    `${path} is ${WORDS[is]}${sha256 === undefined ? '' : ' with the expected contents'}.`,
    expected,
    found,
  );
}
