import { posix } from 'node:path';
import type { Freedom } from '../../model/task.ts';
import { isApplicationState } from '../build.ts';
import { isWithin } from '../graph.ts';
import { UnreadableError } from '../readers/unreadable.ts';
import { editsBetween, type Files, type Item } from './files.ts';
import type { Comparison, Format } from './format.ts';
import { bytesFormat } from './formats/bytes.ts';
import { textFormat } from './formats/text.ts';

const EXECUTABLE = 0o100;
const SCRATCH = '/tmp';

/** What a task and its applications say about a change. */
export interface Rules {
  formats: readonly Format[];
  freedoms: readonly Freedom[];
  /** Whether the solution works through applications, and is not a script. */
  usesApplications: boolean;
  /** Whether an application changes this unasked. It is a path, or `path#place` for a place in a file. */
  isBookkeeping: (key: string) => boolean;
}

export interface PathChange {
  path: string;
  before: Item | undefined;
  after: Item | undefined;
  /** Where the same contents lay at the start, for a file that was moved or copied here. */
  origin?: string | undefined;
  content?: (Comparison & { format: Format }) | undefined;
  /** Whether its permissions are part of what was done. */
  setsMode: boolean;
  /** Each part of it, keyed `path#place`, with what that holds now. */
  parts: Map<string, string>;
}

/** What a solution did to the files of a desktop, by parsed content. */
export interface Change {
  start: Files;
  end: Files;
  paths: PathChange[];
}

export function partsOf({ paths }: Change): Map<string, string> {
  return new Map(paths.flatMap(({ parts }) => [...parts]));
}

export function changeBetween(start: Files, end: Files, rules: Rules): Change {
  const edits = editsBetween(start, end);
  const parents = new Set([...end.keys()].map((path) => posix.dirname(path)));
  // A new folder that holds something is there for the sake of what it holds.
  const paths = edits
    .map(({ path }) => path)
    .filter((path) => !rules.isBookkeeping(path) && (start.has(path) || !parents.has(path)));
  const origins = Map.groupBy(
    [...start.keys()].filter((path) => start.get(path)?.size),
    (path) => start.get(path)?.sha256,
  );
  const describe = (literal: boolean) =>
    paths
      .map((path) => pathChange(path, { start, end, origins }, rules, literal))
      .filter(({ parts }) => parts.size > 0);

  // A file that was only saved again is no change, unless nothing else is: then its form must have been the task.
  const parsed = describe(false);
  const all = parsed.length > 0 ? parsed : describe(true);
  const lasting = all.filter((changed) => !isIncidental(changed, rules));
  const files = all.filter(({ after }) => after?.type !== 'folder');
  return { start, end, paths: [lasting, files].find((some) => some.length > 0) ?? all };
}

/** Scratch files and an application's own state are the goal only if the solution did nothing else. */
function isIncidental({ path, before, content }: PathChange, { usesApplications }: Rules): boolean {
  return isWithin(path, SCRATCH)
    ? !before
    : usesApplications && isApplicationState(path) && !content?.format.holdsSettings;
}

/** The parts to which another right result gives other values, and not merely the same ones in another order. */
export function openParts(change: Change, other: Change): string[] {
  const theirs = partsOf(other);
  return change.paths.flatMap(({ parts }) => {
    const ours = new Set([...parts.values()].map((value) => value.toLowerCase()));
    return [...parts.keys()].filter(
      (part) => theirs.has(part) && !ours.has(theirs.get(part)?.toLowerCase() ?? ''),
    );
  });
}

/** Whether something that the solution wrote was there at the start, but only in another case. */
export function changesCase(change: Change): boolean {
  const lines = new Set(
    [...change.start.values()].flatMap(({ bytes }) => bytes?.toString().split(/\r?\n/) ?? []),
  );
  const folded = new Set([...lines].map((line) => line.toLowerCase()));
  return [...partsOf(change).values()].some((value) => !lines.has(value) && folded.has(value.toLowerCase()));
}

function pathChange(
  path: string,
  { start, end, origins }: { start: Files; end: Files; origins: Map<string | undefined, string[]> },
  rules: Rules,
  literal: boolean,
): PathChange {
  const [before, after] = [start.get(path), end.get(path)];
  const parts = new Map<string, string>();
  const isRewritten = after?.type === 'file' && after.sha256 !== before?.sha256;
  const twins = isRewritten ? (origins.get(after.sha256) ?? []) : [];
  const origin = twins.find((twin) => !end.has(twin)) ?? twins[0];
  // A moved or copied file must keep its bytes, so it need not be parsed.
  const reading = origin ? { ...rules, formats: [textFormat, bytesFormat] } : rules;
  const content = isRewritten
    ? compare(path, origin ? undefined : before, after, reading, literal)
    : undefined;
  for (const [place, value] of content?.parts ?? []) parts.set(`${path}#${place}`, value);

  const isKept = before?.type === after?.type && before?.target === after?.target;
  // A new file that holds only bookkeeping is itself bookkeeping.
  const isIdle = content?.mayBeEmpty === true && parts.size === 0;
  if (isKept ? isRewritten && !content : parts.size === 0 && !isIdle)
    parts.set(`${path}#`, `${after?.type} ${after?.sha256 ?? after?.target}`);

  // Programs write new files with permissions of their own choosing. Only making one executable is deliberate.
  const earlier = (origin ? start.get(origin) : before)?.mode ?? 0;
  const setsMode = isRewritten
    ? Boolean((after.mode ?? 0) & ~earlier & EXECUTABLE)
    : isKept && before?.mode !== after?.mode;
  if (setsMode) parts.set(`${path}#permissions`, String(after?.mode));
  return { path, before, after, origin, content, setsMode, parts };
}

function compare(
  path: string,
  before: Item | undefined,
  after: Item,
  rules: Rules,
  literal: boolean,
): PathChange['content'] {
  if (!after.bytes || (before?.type === 'file' && !before.bytes)) return undefined;
  const file = { path, before: before?.bytes, after: after.bytes, freedoms: rules.freedoms };
  let keepsBooks = false;
  const isBookkeeping = (place: string) => rules.isBookkeeping(`${path}#${place}`) && (keepsBooks = true);
  for (const format of rules.formats) {
    try {
      const comparison = format.compare({ ...file, isBookkeeping });
      if (comparison && (!literal || comparison.parts.size > 0 || keepsBooks))
        return { ...comparison, format };
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
    }
  }
  return undefined;
}
