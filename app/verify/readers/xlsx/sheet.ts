import type { CellValue } from '../../../model/verifier.ts';
import { UnreadableError } from '../unreadable.ts';
import { addressOf, isOnGrid, parseAddress, type Position } from './address.ts';
import { SheetFormulas } from './sheet-formulas.ts';
import { readRuns, unescapeText, type Run } from './strings.ts';
import { PLAIN, type Format } from './styles.ts';
import { attribute, child, children, isTrue, textOf, type XmlElement } from './xml.ts';

export interface Cell extends Position {
  /** A date is its serial number, an error its text, and an empty cell null. For a formula, the result last saved. */
  value: CellValue;
  /** Marks a value such as `#DIV/0!` as an error, not text. */
  error?: true;
  /** Without the leading `=`. */
  formula?: string;
  /** Text counts as bold, italic or underlined only if all of it is. */
  format: Format;
  /** Present where parts of the text carry emphasis of their own. */
  runs?: Required<Run>[];
}

export interface Sheet {
  name: string;
  /** By address, such as `B7`. Empty cells may or may not be here: `cellAt` hides the difference. */
  cells: Map<string, Cell>;
  rowFormats: Map<number, Format>;
  columnFormats: { first: number; last: number; format: Format }[];
  defaultFormat: Format;
}

/** What the sheets of one workbook have in common. */
export interface SharedParts {
  strings: Run[][];
  styles: Format[];
  date1904: boolean;
  /** Counts characters towards a limit: a small file can repeat a long shared string or formula without end. */
  spend(characters: number): void;
}

const DAY_MS = 86_400_000;

export function cellAt(sheet: Sheet, position: Position): Cell {
  const { row, column } = position;
  return (
    sheet.cells.get(addressOf(position)) ?? {
      row,
      column,
      value: null,
      format: inheritedFormat(sheet, position),
    }
  );
}

export function isEmpty(cell: Cell): boolean {
  return cell.value === null && cell.formula === undefined;
}

export function readSheet(name: string, worksheet: XmlElement, shared: SharedParts): Sheet {
  const styleOf = (index: string | undefined) => shared.styles[Number(index ?? 0)] ?? PLAIN;
  const columnFormats = children(child(worksheet, 'cols'), 'col').map((element) => ({
    first: Number(attribute(element, 'min')),
    last: Number(attribute(element, 'max')),
    format: styleOf(attribute(element, 'style')),
  }));
  const sheet: Sheet = {
    name,
    cells: new Map(),
    rowFormats: new Map(),
    columnFormats,
    defaultFormat: styleOf('0'),
  };
  const formulas = new SheetFormulas();
  let row = 0;
  for (const rowElement of children(child(worksheet, 'sheetData'), 'row')) {
    row = Number(attribute(rowElement, 'r') ?? row + 1);
    if (isTrue(attribute(rowElement, 'customFormat')))
      sheet.rowFormats.set(row, styleOf(attribute(rowElement, 's')));
    let column = 0;
    for (const element of children(rowElement, 'c')) {
      const address = attribute(element, 'r');
      const position = address === undefined ? { row, column: column + 1 } : parseAddress(address);
      if (!position || !isOnGrid(position))
        throw new UnreadableError(`Sheet "${name}" has a cell outside the grid.`);
      column = position.column;
      const style = attribute(element, 's');
      const format = style === undefined ? inheritedFormat(sheet, position) : styleOf(style);
      const cell: Cell = {
        ...position,
        format,
        ...readContent(element, format, shared, `${name}!${addressOf(position)}`),
      };
      const formula = formulas.read(child(element, 'f'), position);
      setFormula(cell, formula);
      shared.spend(formula.length + (typeof cell.value === 'string' ? cell.value.length : 0));
      sheet.cells.set(addressOf(position), cell);
    }
  }
  return sheet;
}

function inheritedFormat(sheet: Sheet, { row, column }: Position): Format {
  return (
    sheet.rowFormats.get(row) ??
    sheet.columnFormats.find(({ first, last }) => column >= first && column <= last)?.format ??
    sheet.defaultFormat
  );
}

/** Calc saves a plain boolean or error as a formula that gives it. */
function setFormula(cell: Cell, formula: string): void {
  if (/^(?:TRUE|FALSE)(?:\(\))?$/.test(formula)) cell.value = formula.startsWith('TRUE');
  else if (/^#[A-Z0/]+[!?]?$/.test(formula)) Object.assign(cell, { value: formula, error: true });
  else if (formula !== '') cell.formula = formula;
}

type Content = Pick<Cell, 'value'> & Partial<Pick<Cell, 'error' | 'format' | 'runs'>>;

function readContent(element: XmlElement, format: Format, shared: SharedParts, where: string): Content {
  const type = attribute(element, 't');
  if (type === 'inlineStr') return textContent(readRuns(child(element, 'is')), format);
  const raw = textOf(child(element, 'v'));
  if (type === 'str') return { value: unescapeText(raw) || null };
  if (raw.trim() === '') return { value: null };
  if (type === 'b') return { value: isTrue(raw.trim()) };
  if (type === 'e') return { value: raw, error: true };
  const number = type === 'd' ? serialOf(raw, shared.date1904) : Number(raw);
  const runs = type === 's' ? shared.strings[number] : undefined;
  if (runs) return textContent(runs, format);
  if (type === 's' || !Number.isFinite(number))
    throw new UnreadableError(`The value of ${where} is damaged.`);
  return { value: number };
}

function textContent(parts: Run[], format: Format): Content {
  const value = parts.map(({ text }) => text).join('') || null;
  if (!parts.some(({ emphasis }) => emphasis)) return { value };
  const runs = parts.map(({ text, emphasis = format }) => ({ text, emphasis }));
  const all = (aspect: 'bold' | 'italic' | 'underline') => runs.every(({ emphasis }) => emphasis[aspect]);
  return {
    value,
    runs,
    format: { ...format, bold: all('bold'), italic: all('italic'), underline: all('underline') },
  };
}

/** Strict workbooks hold dates and times in ISO 8601. */
function serialOf(iso: string, date1904: boolean): number {
  const epoch = date1904 ? '1904-01-01' : '1899-12-30';
  const moment = /^T?\d\d:/.test(iso) ? `${epoch}T${iso.replace('T', '')}` : iso;
  return (Date.parse(/T[\d:.]+$/.test(moment) ? `${moment}Z` : moment) - Date.parse(epoch)) / DAY_MS;
}
