import { diffArrays } from 'diff';
import { type ChangedFile, type Comparison, MOST_PARTS, spread, type Variant } from '../format.ts';
import { inOtherCase, quoted, withDigit, wrongValue } from '../values.ts';
import type { TextFile } from './text-file.ts';

const WORD = /[\p{L}\p{N}_]+(?:\.\d+)?/gu;
const MOST_WORDS = 12;
/** Past this many differences, every row counts as changed. */
const MOST_EDITS = 1000;

/** A line of text or a record of a table: as it is written, and in a form that is equal for equal content. */
export interface Row {
  text: string;
  key: string;
}

export interface Table {
  noun: 'line' | 'row';
  /** How many rows stay first in any order. */
  header: number;
  file: TextFile;
  before: Row[];
  after: Row[];
}

/** A row that the solution wrote, and the one that it replaced. */
interface Written {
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

function changesOf({ before, after }: Table) {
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
function newWords({ text, old = '' }: Written): RegExpExecArray[] {
  const words = [...text.matchAll(WORD)];
  const hunks = hunksOf(
    old.match(WORD) ?? [],
    words.map(([word]) => word),
  );
  return hunks.flatMap(({ at, added }) => words.slice(at, at + added));
}

/** What lines of text and rows of a table have in common. */
export function compareRows(table: Table, { freedoms }: ChangedFile): Comparison {
  const { noun, file } = table;
  const rows = table.after.map(({ text }) => text);
  const changes = changesOf(table);
  const place = (index: number) => `${noun} ${index + 1}`;
  const parts = new Map([
    ...changes.written.map(({ index, text }) => [place(index), text] as const),
    ...changes.removed.map(({ from }) => [`old ${place(from)}`, ''] as const),
  ]);

  function variants(): Variant[] {
    const made: Variant[] = file.equivalents();
    const add = (
      kind: Variant['kind'],
      index: number,
      name: string,
      edit: () => string[],
      more?: Partial<Variant>,
    ) =>
      made.push({
        kind,
        name: `${place(index)} ${name}`,
        parts: [place(index)],
        bytes: () => file.writeLines(edit()),
        ...more,
      });
    const reword = (
      kind: Variant['kind'],
      { index, text }: Written,
      word: RegExpExecArray | undefined,
      spoil: (word: string) => string | undefined,
      more?: Partial<Variant>,
    ) => {
      const wrong = word && spoil(word[0]);
      if (!word || wrong === undefined) return;
      const row = text.slice(0, word.index) + wrong + text.slice(word.index + word[0].length);
      add(kind, index, `has ${quoted(wrong)} for ${quoted(word[0])}`, () => rows.with(index, row), more);
    };
    // A blank line more or less is not plainly wrong.
    const written = changes.written.filter(({ text }) => text.trim() !== '');
    const thorough = new Set(spread(written));
    const isRewritten = changes.written.length === rows.length;

    for (const row of new Set([...spread(written, MOST_PARTS), ...thorough])) {
      const { index, text, old } = row;
      const words = newWords(row);
      if (old !== undefined) add('near-miss', index, 'is as it was', () => rows.with(index, old));
      for (const word of thorough.has(row) ? spread(words, MOST_WORDS) : words.slice(-1))
        reword('near-miss', row, word, wrongValue);
      if (!thorough.has(row)) continue;
      reword('near-miss', row, words.at(-1), withDigit);
      reword(
        'near-miss',
        row,
        words.findLast(([word]) => inOtherCase(word)),
        inOtherCase,
        { freedom: 'letter-case' },
      );
      add('near-miss', index, 'is dropped', () => rows.toSpliced(index, 1));
      add(old === undefined || isRewritten ? 'near-miss' : 'side-effect', index, 'is there twice', () =>
        rows.toSpliced(index, 0, text),
      );
    }
    for (const { index, text, from } of spread(
      changes.removed.filter(({ text }) => text.trim() !== ''),
      MOST_PARTS,
    )) {
      const name = `old ${place(from)}`;
      made.push({
        kind: 'near-miss',
        name: `${name} is still there`,
        parts: [name],
        bytes: () => file.writeLines(rows.toSpliced(index, 0, text)),
      });
    }

    const last = written.at(-1);
    const endsAnew = last?.index === rows.length - 1 && (last.old === undefined || isRewritten);
    const extra = rows.findLast((row) => row.trim() !== '')?.replaceAll(WORD, wrongValue) ?? 'extra';
    made.push({
      kind: endsAnew ? 'near-miss' : 'side-effect',
      name: `a wrong ${noun} is added at the end`,
      bytes: () => file.writeLines([...rows, extra]),
    });

    const placed = written.filter(
      ({ index, old }) => index >= table.header && (old === undefined || isRewritten),
    );
    const middle = Math.floor(placed.length / 2);
    // Text may have a heading that nothing marks, so where the order is free, its first line stays.
    const pairs = freedoms.includes('row-order')
      ? [placed.slice(-2)]
      : [spread(placed, 2), placed.length > 2 ? placed.slice(middle - 1, middle + 1) : []];
    for (const [a, b] of pairs) {
      if (!a || !b || table.after[a.index]?.key === table.after[b.index]?.key) continue;
      add(
        'near-miss',
        a.index,
        `and ${place(b.index)} are swapped`,
        () => rows.with(a.index, b.text).with(b.index, a.text),
        { freedom: 'row-order' },
      );
    }

    const changed = new Set(changes.written.map(({ index }) => index));
    const untouched = rows.flatMap((text, index) =>
      changed.has(index) || text.trim() === '' ? [] : [{ index, text, old: undefined }],
    );
    for (const row of spread(untouched)) reword('side-effect', row, newWords(row).at(-1), wrongValue);
    for (const { index } of untouched.slice(-1))
      add('side-effect', index, 'is dropped', () => rows.toSpliced(index, 1));
    for (const row of spread(
      written.filter(({ old }) => old !== undefined),
      2,
    )) {
      const fresh = new Set(newWords(row).map(({ index }) => index));
      reword(
        'side-effect',
        row,
        [...row.text.matchAll(WORD)].find(({ index }) => !fresh.has(index)),
        wrongValue,
      );
    }
    return made;
  }
  return { parts, variants };
}
