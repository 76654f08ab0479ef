import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Evidence, evidenceKey, type EvidenceSource, type FolderEntry } from '../model/evidence.ts';
import { UnreadableError } from '../verify/readers/unreadable.ts';
import { nameOf, State } from '../verify/state.ts';

/** Formats whose bytes differ between equal saves: a workbook holds the time, and settings come in any order. */
const LOOSE_FORMATS = ['workbook', 'ini'] as const;
/** LibreOffice's lock file names the machine and the time. */
const LOCK_FILE = /(^|\/)\.~lock\.[^/]+#$/;

/** The first thing that differs between two desktops, among the sources that were collected from both. */
export function firstDifference(
  sources: readonly EvidenceSource[],
  a: Evidence,
  b: Evidence,
): string | undefined {
  const shared = sources.filter((source) => evidenceKey(source) in a && evidenceKey(source) in b);
  const files = new Set(shared.flatMap((source) => (source.kind === 'file' ? [source.path] : [])));
  for (const source of shared) {
    const [one, other] = [a[evidenceKey(source)], b[evidenceKey(source)]];
    if (isDeepStrictEqual(one, other)) continue;
    if (source.kind === 'folder' && one?.kind === 'folder' && other?.kind === 'folder') {
      const [first, second] = [one, other].map(({ entries }) => listing(source.path, entries, files));
      const paths = [...(first?.keys() ?? []), ...(second?.keys() ?? [])];
      const differing = paths.find((path) => first?.get(path) !== second?.get(path));
      if (differing !== undefined) return differing;
    } else if (one?.kind !== 'file' || other?.kind !== 'file' || !readsAlike(source, a, b)) {
      return nameOf(source);
    }
  }
  return undefined;
}

/** The contents of `files` are compared by themselves, so their hashes are left out. */
function listing(folder: string, entries: FolderEntry[], files: ReadonlySet<string>): Map<string, string> {
  return new Map(
    entries
      .filter(({ path }) => !LOCK_FILE.test(path))
      .map(({ path, type, mode, target, sha256 }) => {
        const full = posix.join(folder, path);
        return [full, JSON.stringify([type, mode, target, files.has(full) ? null : sha256])];
      }),
  );
}

function readsAlike(source: EvidenceSource, a: Evidence, b: Evidence): boolean {
  if (source.kind !== 'file') return false;
  return LOOSE_FORMATS.some((format) => {
    try {
      const [one, other] = [a, b].map((evidence) => new State(evidence, 'end').read(source, format));
      return isDeepStrictEqual(one, other) && (format === 'workbook' || hasSameLines(source, a, b));
    } catch (error) {
      if (error instanceof UnreadableError) return false;
      throw error;
    }
  });
}

/** Reading settings drops comments, and much else that is text would pass for settings. */
function hasSameLines(source: EvidenceSource, a: Evidence, b: Evidence): boolean {
  const [one, other] = [a, b].map((evidence) =>
    new State(evidence, 'end').read(source, 'text').split('\n').toSorted(),
  );
  return isDeepStrictEqual(one, other);
}
