import type { CellValue } from '../../model/verifier.ts';
import {
  type ChangedFile,
  type Format,
  GUESS,
  MOST_PARTS,
  SLIP,
  spread,
  type Variant,
} from '../../verify/attack/format.ts';
import { inOtherCase, numberSlips, quoted, withDigit, wrongValue } from '../../verify/attack/values.ts';
import { EMPHASES } from '../../verify/checks/workbook.ts';
import { isEmpty, readWorkbook, type Workbook } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';
import { type Content, WorkbookEditor } from './editor.ts';
import { type CellChange, workbookChange } from './workbook-change.ts';

type Edit = (editor: WorkbookEditor) => WorkbookEditor;

function spoilt(value: CellValue, spoil: (text: string) => string): CellValue {
  if (typeof value === 'string') return spoil(value);
  if (typeof value !== 'number') return value === null ? 0 : !value;
  const wrong = Number(spoil(String(value)));
  // A spreadsheet keeps 15 digits, so a change in the last of a long number could be lost.
  return Number.isFinite(wrong) && Math.abs(value) < 1e12 ? wrong : value * 2;
}

const asFormula = (value: CellValue) =>
  typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : String(value).toUpperCase();

/** How far a cell lies after another in their shared row or column, or 0 if they share none. */
function offsetAlong(
  { sheet, is }: CellChange,
  from: CellChange | undefined,
  line: 'row' | 'column',
): number {
  return from?.sheet === sheet && from.is[line] === is[line]
    ? is.row - from.is.row + is.column - from.is.column
    : 0;
}

/** The variants of one changed workbook. */
class Variants {
  readonly made: Variant[] = [];
  readonly #file: ChangedFile;

  constructor(file: ChangedFile) {
    this.#file = file;
  }

  add(kind: Variant['kind'], name: string, edit: Edit, more?: Partial<Variant>): void {
    const { after } = this.#file;
    const bytes = () => {
      const editor = new WorkbookEditor(after);
      return edit(editor).isEdited || kind === 'equivalent' ? editor.save() : undefined;
    };
    this.made.push({ kind, name, bytes, ...more });
  }

  set(
    kind: Variant['kind'],
    { sheet, place, is }: CellChange,
    words: string,
    content: Content,
    more?: Partial<Variant>,
  ): void {
    this.add(kind, `${place} ${words}`, (editor) => editor.setContent(sheet, is, content), {
      parts: [place],
      ...more,
    });
  }

  spoil(kind: Variant['kind'], cell: CellChange, value: CellValue, more?: Partial<Variant>): void {
    const formula =
      cell.is.formula === undefined ? undefined : `IF(1,${asFormula(value)},${cell.is.formula})`;
    this.set(
      kind,
      cell,
      `${formula ? 'calculates' : 'holds'} ${quoted(value)}, not ${quoted(cell.is.value ?? undefined)}`,
      { value, formula },
      more,
    );
  }

  flip(kind: Variant['kind'], { sheet, place, is }: CellChange, aspect: (typeof EMPHASES)[number]): void {
    const on = !is.format[aspect];
    const name = `${place} is ${on ? '' : 'not '}${aspect === 'underline' ? 'underlined' : aspect}`;
    this.add(kind, name, (editor) => editor.setEmphasis(sheet, is, aspect, on), {
      parts: [`${place} format`],
    });
  }

  contents(edited: CellChange[]): void {
    const thorough = new Set(spread(edited));
    for (const cell of new Set([...spread(edited, MOST_PARTS), ...thorough])) {
      const { value, formula } = cell.is;
      this.set('near-miss', cell, 'is as it was', cell.was);
      if (!thorough.has(cell)) continue;
      this.spoil('near-miss', cell, spoilt(value, wrongValue), GUESS);
      if (value === null) continue;
      if (typeof value !== 'boolean') this.spoil('near-miss', cell, spoilt(value, withDigit), GUESS);
      if (!isEmpty(cell.was)) this.set('near-miss', cell, 'is empty', { value: null });
      if (typeof value === 'number') {
        this.spoil('near-miss', cell, String(value));
        for (const slip of numberSlips(value)) this.spoil('near-miss', cell, slip, SLIP);
      }
      const otherCase = typeof value === 'string' && formula === undefined && inOtherCase(value);
      if (otherCase) this.spoil('near-miss', cell, otherCase, { freedom: 'letter-case' });
      const free = { freedom: 'value-or-formula' } as const;
      if (formula !== undefined) {
        this.set('near-miss', cell, 'holds a value in place of its formula', { value }, free);
        this.set(
          'near-miss',
          cell,
          'holds a formula that only states its result',
          { value, formula: asFormula(value) },
          free,
        );
      } else if (typeof value === 'number' && this.#file.freedoms.includes(free.freedom)) {
        this.set('equivalent', cell, 'holds a formula in place of its value', {
          value,
          formula: asFormula(value),
        });
      }
    }
  }

  formats(reformatted: CellChange[]): void {
    for (const cell of spread(reformatted, MOST_PARTS)) {
      for (const aspect of EMPHASES)
        if (cell.was.format[aspect] !== cell.is.format[aspect]) this.flip('near-miss', cell, aspect);
    }
    for (const cell of reformatted.slice(-1)) {
      for (const aspect of EMPHASES)
        if (cell.was.format[aspect] === cell.is.format[aspect]) this.flip('side-effect', cell, aspect);
    }
  }

  /** Swaps two rows that the solution wrote or moved. A formula would mean something else in another row. */
  rows(cells: CellChange[]): void {
    const rows = [...Map.groupBy(cells, ({ sheet, is }) => `${sheet} ${is.row}`).values()].filter(
      (row) =>
        row.every(({ is }) => is.row > 1 && is.formula === undefined) &&
        2 * row.filter(({ edited, is }) => edited && !isEmpty(is)).length > row.length,
    );
    const ofOneSheet = rows.filter((row) => row[0]?.sheet === rows[0]?.[0]?.sheet);
    const middle = Math.floor(ofOneSheet.length / 2);
    for (const [a = [], b = []] of [
      spread(ofOneSheet, 2),
      ofOneSheet.length > 2 ? ofOneSheet.slice(middle - 1, middle + 1) : [],
    ]) {
      const valuesOf = (row: CellChange[]) => JSON.stringify(row.map(({ is }) => is.value));
      const [first, second] = [a[0], b[0]];
      if (!first || !second || valuesOf(a) === valuesOf(b)) continue;
      const swap: Edit = (editor) => {
        for (const { sheet, is } of [...a, ...b]) editor.setContent(sheet, is, { value: null });
        for (const { sheet, is } of [...a, ...b])
          editor.setContent(sheet, { column: is.column, row: first.is.row + second.is.row - is.row }, is);
        return editor;
      };
      const parts = [...a, ...b].filter(({ edited }) => edited).map(({ place }) => place);
      this.add('near-miss', `the rows of ${first.place} and ${second.place} are swapped`, swap, {
        freedom: 'row-order',
        parts,
      });
    }
  }

  bystanders(cells: CellChange[]): void {
    const changed = cells.filter(({ edited, reformatted }) => edited || reformatted);
    const others = cells.filter(({ edited, reformatted }) => !edited && !reformatted);
    const [first, last] = [changed[0], changed.at(-1)];
    // A guard whose range is too wide lets go of the nearest cell on some side.
    const near = [
      others.findLast((cell) => offsetAlong(cell, first, 'column') < 0),
      others.findLast((cell) => offsetAlong(cell, first, 'row') < 0),
      others.find((cell) => offsetAlong(cell, last, 'column') > 0),
      others.find((cell) => offsetAlong(cell, last, 'row') > 0),
    ].filter((cell) => cell !== undefined);
    for (const cell of new Set([...near, ...spread(others)]))
      this.spoil('side-effect', cell, spoilt(cell.is.value, wrongValue));
    for (const cell of new Set([...near, ...others.slice(-1)]))
      if (!cell.is.runs) this.flip('side-effect', cell, 'italic');
    const sheet = first?.sheet ?? 0;
    const below = {
      row: (cells.findLast((cell) => cell.sheet === sheet)?.is.row ?? 0) + 1,
      column: first?.is.column ?? 1,
    };
    this.add('side-effect', `a stray value is in ${addressOf(below)}`, (editor) =>
      editor.setContent(sheet, below, { value: 7 }),
    );
  }
}

export const workbookFormat: Format = {
  name: 'workbook',
  compare(file) {
    if (!/\.xls[xm]$/i.test(file.path)) return undefined;
    const before: Workbook = file.before ? readWorkbook(file.before) : { sheets: [] };
    const { sheets, cells, parts } = workbookChange(before, readWorkbook(file.after));

    function variants(): Variant[] {
      const all = new Variants(file);
      all.add('equivalent', 'the file is saved again', (editor) => editor);
      all.contents(cells.filter(({ edited }) => edited));
      all.formats(cells.filter(({ reformatted }) => reformatted));
      all.rows(cells);
      all.bystanders(cells);
      // The name of a new workbook's first sheet is seldom part of a task.
      for (const { index, name, was } of file.before ? spread(sheets, MOST_PARTS) : []) {
        const rename = (kind: Variant['kind'], to: string | undefined) =>
          all.add(
            kind,
            `the sheet ${name} is ${to === undefined ? 'missing' : `called ${to}`}`,
            (editor) => editor.nameSheet(index, to),
            { parts: ['sheets'] },
          );
        if (was !== name) rename('near-miss', was);
        if (was !== name && inOtherCase(name) && !file.freedoms.includes('letter-case'))
          rename('near-miss', inOtherCase(name));
        rename(was === name ? 'side-effect' : 'near-miss', withDigit(name));
      }
      return all.made;
    }
    return { parts, variants };
  },
};
