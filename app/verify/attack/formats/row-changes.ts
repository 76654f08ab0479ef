import { diffArrays } from 'diff';

export const WORD = /[\p{L}\p{N}_]+(?:\.\d+)?/gu;
/** Past this many differences, every row counts as changed. */
const MOST_EDITS = 1000;

/** A line of text or a record of a table: as it is written, and in a form that is equal for equal content. */
export interface Row {
  text: string;
  key: string;
}

/** A row that the solution wrote, and the one that it replaced. */
export interface Written {
  index: number;
  text: string;
  old: string | undefined;
}

/** Pairs of the indexes that differ: a run of `before`, and the run of `after` that stands in its place. */
function hunksOf(before: string[], after: string[]) {
  const whole = [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const hunks: { from: number; removed: number; at: number; added: number }[] = [];
  let [from, at] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? whole) {
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk =
        last && last.from + last.removed === from && last.at + last.added === at
          ? last
          : { from, removed: 0, at, added: 0 };
      if (hunk !== last) hunks.push(hunk);
      hunk[added ? 'added' : 'removed'] += count;
    }
    if (!added) from += count;
    if (!removed) at += count;
  }
  return hunks;
}

export function changesOf(before: Row[], after: Row[]) {
  const keys = (rows: Row[]) => rows.map(({ key }) => key);
  const earlier = new Set(keys(before));
  const written: Written[] = [];
  const removed: (Written & { from: number })[] = [];
  for (const hunk of hunksOf(keys(before), keys(after))) {
    const olds = before.slice(hunk.from, hunk.from + hunk.removed);
    let paired = 0;
    for (const [offset, { text, key }] of after.slice(hunk.at, hunk.at + hunk.added).entries()) {
      // A row that was elsewhere before has been moved, and replaces nothing.
      written.push({
        index: hunk.at + offset,
        text,
        old: earlier.has(key) ? undefined : olds[paired++]?.text,
      });
    }
    for (const [offset, { text }] of olds.slice(paired).entries())
      removed.push({ index: hunk.at + hunk.added, text, old: undefined, from: hunk.from + paired + offset });
  }
  return { written, removed };
}

/** The words of a row that were not in the row that it replaced. */
export function newWords({ text, old = '' }: Written): RegExpExecArray[] {
  const words = [...text.matchAll(WORD)];
  const hunks = hunksOf(
    old.match(WORD) ?? [],
    words.map(([word]) => word),
  );
  return hunks.flatMap(({ at, added }) => words.slice(at, at + added));
}
