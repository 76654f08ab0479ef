import {
  type ChangedFile,
  type Comparison,
  GUESS,
  MOST_PARTS,
  SLIP,
  spread,
  type Variant,
} from '../format.ts';
import { inOtherCase, quoted, withDigit, withoutAccents, wrongValue } from '../values.ts';
import { changesOf, newWords, type Row, WORD, type Written } from './row-changes.ts';
import type { TextFile } from './text-file.ts';

const MOST_WORDS = 12;
const GAP = /(?<=[\p{L}\p{N}]) (?=[\p{L}\p{N}])/u;

type Kind = Variant['kind'];
type Spoil = (word: string) => string | undefined;

export interface Table {
  noun: 'line' | 'row';
  /** How many rows stay first in any order. */
  header: number;
  file: TextFile;
  before: Row[];
  after: Row[];
}

/** A blank line more or less is not plainly wrong. */
const isFilled = ({ text }: { text: string }) => text.trim() !== '';

/** What lines of text and rows of a table have in common. */
export function compareRows(table: Table, { freedoms }: ChangedFile): Comparison {
  const { noun, before, after } = table;
  const { written, removed } = changesOf(before, after);
  const parts = new Map([
    ...written.map(({ index, text }) => [`${noun} ${index + 1}`, text] as const),
    ...removed.map(({ from }) => [`old ${noun} ${from + 1}`, ''] as const),
  ]);

  function variants(): Variant[] {
    const all = new RowVariants(table, written);
    all.spoilWritten();
    for (const { index, text, from } of spread(removed.filter(isFilled), MOST_PARTS)) {
      const name = `old ${noun} ${from + 1}`;
      all.add('near-miss', index, '', (rows) => rows.toSpliced(index, 0, text), {
        name: `${name} is still there`,
        parts: [name],
      });
    }
    all.reorder(freedoms.includes('row-order'));
    all.damageTheRest();
    return [...table.file.equivalents(), ...all.made];
  }
  return { parts, variants };
}

class RowVariants {
  readonly made: Variant[] = [];
  readonly #table: Table;
  readonly #written: Written[];
  /** The written rows that are new or moved, and not edits of a row that stood there. Their number and order are the solution's. */
  readonly #placed: Set<Written>;
  readonly #untouched: Written[];

  constructor(table: Table, written: Written[]) {
    const changed = new Set(written.map(({ index }) => index));
    this.#table = table;
    this.#written = written.filter(isFilled);
    this.#placed = new Set(
      this.#written.filter(({ old }) => old === undefined || changed.size === table.after.length),
    );
    this.#untouched = table.after
      .map(({ text }, index) => ({ index, text, old: undefined }))
      .filter((row) => isFilled(row) && !changed.has(row.index));
  }

  add(
    kind: Kind,
    index: number,
    words: string,
    edit: (rows: string[]) => string[],
    more?: Partial<Variant>,
  ): void {
    const { noun, file, after } = this.#table;
    const place = `${noun} ${index + 1}`;
    const bytes = () => file.writeLines(edit(after.map(({ text }) => text)));
    this.made.push({ kind, name: `${place} ${words}`, parts: [place], bytes, ...more });
  }

  spoilWritten(): void {
    const thorough = new Set(spread(this.#written));
    for (const row of new Set([...spread(this.#written, MOST_PARTS), ...thorough])) {
      const { index, text, old } = row;
      const words = newWords(row);
      if (old !== undefined) this.add('near-miss', index, 'is as it was', (rows) => rows.with(index, old));
      for (const word of thorough.has(row) ? spread(words, MOST_WORDS) : words.slice(-1))
        this.#reword('near-miss', row, word, wrongValue, GUESS);
      if (!thorough.has(row)) continue;
      const cased = words.findLast(([word]) => inOtherCase(word));
      const ownKind = this.#placed.has(row) ? 'near-miss' : 'side-effect';
      this.#reword('near-miss', row, words.at(-1), withDigit, GUESS);
      this.#reword(
        'near-miss',
        row,
        words.findLast(([word]) => /^\w\w/.test(word)),
        (word) => word.replace(/^./, '$& '),
      );
      this.#reword('near-miss', row, cased, inOtherCase, { freedom: 'letter-case' });
      this.add('near-miss', index, 'is dropped', (rows) => rows.toSpliced(index, 1));
      this.add(ownKind, index, 'is there twice', (rows) => rows.toSpliced(index, 0, text));
      this.#runTogether(ownKind, row);
    }
    this.#spoilOddWords();
    const { noun, after } = this.#table;
    const endsAnew = [...this.#placed].at(-1)?.index === after.length - 1;
    const extra = after.findLast(isFilled)?.text.replaceAll(WORD, wrongValue) ?? 'extra';
    const whole = { name: `a wrong ${noun} is added at the end`, parts: undefined };
    this.add(endsAnew ? 'near-miss' : 'side-effect', after.length, '', (rows) => [...rows, extra], whole);
  }

  reorder(isFree: boolean): void {
    const placed = [...this.#placed].filter(({ index }) => index >= this.#table.header);
    const middle = Math.floor(placed.length / 2);
    // Text may have a heading that nothing marks, so where the order is free, its first line stays.
    const pairs = isFree
      ? [placed.slice(-2)]
      : [spread(placed, 2), placed.length > 2 ? placed.slice(middle - 1, middle + 1) : []];
    for (const pair of pairs) this.#swap('near-miss', pair, { freedom: 'row-order' });
    if (!isFree) this.#swap('side-effect', [...this.#written.slice(0, 1), ...this.#untouched].slice(-2));
  }

  damageTheRest(): void {
    for (const row of spread(this.#untouched, MOST_PARTS))
      this.#reword('side-effect', row, newWords(row).at(-1), wrongValue);
    for (const { index } of this.#untouched.slice(-1))
      this.add('side-effect', index, 'is dropped', (rows) => rows.toSpliced(index, 1));
    this.#runTogether(
      'side-effect',
      this.#untouched.find(({ text }) => GAP.test(text)),
    );
    for (const row of spread(this.#written, 2)) {
      const fresh = new Set(newWords(row).map(({ index }) => index));
      const kept = row.text.matchAll(WORD).find(({ index }) => !fresh.has(index));
      this.#reword('side-effect', row, kept, wrongValue);
    }
  }

  /** Each slip is tried once, on the first word that it fits, whichever row that is in. */
  #spoilOddWords(): void {
    const words = spread(this.#written, MOST_PARTS).flatMap((row) =>
      newWords(row).map((word) => ({ row, word })),
    );
    const accented = words.find(({ word }) => withoutAccents(word[0]));
    if (accented) this.#reword('near-miss', accented.row, accented.word, withoutAccents);
    const numbers = words.filter(({ word }) => /^\d{1,12}(?:\.\d+)?$/.test(word[0]));
    const last = numbers.at(-1);
    if (last) this.#reword('near-miss', last.row, last.word, (word) => String(Number(word) + 0.5), SLIP);
    const negative = numbers.find(({ row, word }) => /(?:^|[\s,;:=(])-$/.test(row.text.slice(0, word.index)));
    if (!negative) return;
    const { row, word } = negative;
    const text = row.text.slice(0, word.index - 1) + row.text.slice(word.index);
    this.add('near-miss', row.index, `lacks the sign of -${word[0]}`, (rows) => rows.with(row.index, text), {
      wordAt: word.index,
    });
  }

  #reword(
    kind: Kind,
    { index, text }: Written,
    word: RegExpExecArray | undefined,
    spoil: Spoil,
    more?: Partial<Variant>,
  ): void {
    const wrong = word && spoil(word[0]);
    if (!word || wrong === undefined) return;
    const row = text.slice(0, word.index) + wrong + text.slice(word.index + word[0].length);
    this.add(kind, index, `has ${quoted(wrong)} for ${quoted(word[0])}`, (rows) => rows.with(index, row), {
      wordAt: word.index,
      ...more,
    });
  }

  #runTogether(kind: Kind, row: Written | undefined): void {
    if (row && GAP.test(row.text))
      this.add(kind, row.index, 'has two words run together', (rows) =>
        rows.with(row.index, row.text.replace(GAP, '')),
      );
  }

  #swap(kind: Kind, [a, b]: Written[], more?: Partial<Variant>): void {
    const { noun, after } = this.#table;
    if (!a || !b || after[a.index]?.key === after[b.index]?.key) return;
    this.add(
      kind,
      a.index,
      `and ${noun} ${b.index + 1} are swapped`,
      (rows) => rows.with(a.index, b.text).with(b.index, a.text),
      more,
    );
  }
}
