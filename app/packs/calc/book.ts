import { cellAt, readWorkbook, type Cell } from '../../verify/readers/workbook.ts';
import { contains, parseRange, type Range } from '../../verify/readers/xlsx/address.ts';
import { Archive } from '../../verify/readers/xlsx/archive.ts';
import { attribute, child, children, isTrue, type XmlElement } from '../../verify/readers/xlsx/xml.ts';

/** Goals stay in the top left part of a sheet, where a reviewer can see them with little scrolling. */
const PLAY_AREA = { rows: 30, columns: 12 };
/** Beyond this, loading and saving slow every episode. */
const MAX_CELLS = 20_000;
/** Calc asks about these on opening, or rebuilds their cells. */
const UNSUITABLE_PARTS = ['externalLink', 'vbaProject', 'connections', 'pivotCacheDefinition'];

/** A workbook as Calc shows it on opening. */
export interface Book {
  bytes: Uint8Array;
  /** Every sheet, in order. */
  sheetNames: string[];
  /** The sheets that are not hidden. */
  tabs: string[];
  /** The name of the sheet that is showing. */
  sheet: string;
  /** The cells of that sheet that a goal may change, row by row, empty ones included. */
  cells: Cell[];
}

/** Nothing where the workbook is too large, is locked, or would not open straight to one editable sheet. */
export function openBook(bytes: Uint8Array): Book | undefined {
  const { sheets } = readWorkbook(bytes);
  if (sheets.reduce((sum, { cells }) => sum + cells.size, 0) > MAX_CELLS) return undefined;
  const layout = readLayout(bytes);
  const sheet = layout && sheets[layout.active];
  if (!sheet) return undefined;
  const cells = Array.from({ length: PLAY_AREA.rows * PLAY_AREA.columns }, (_, index) =>
    cellAt(sheet, {
      row: Math.floor(index / PLAY_AREA.columns) + 1,
      column: (index % PLAY_AREA.columns) + 1,
    }),
  );
  return {
    bytes,
    sheetNames: sheets.map(({ name }) => name),
    tabs: sheets.filter((_, index) => layout.visible[index]).map(({ name }) => name),
    sheet: sheet.name,
    cells: cells.filter((cell) => !layout.special.some((range) => contains(range, cell))),
  };
}

function readLayout(bytes: Uint8Array): { active: number; visible: boolean[]; special: Range[] } | undefined {
  const archive = new Archive(bytes);
  const main = archive.relationshipsOf('').find(({ type }) => type === 'officeDocument')?.part ?? '';
  const workbook = archive.take(main, 'workbook');
  const related = archive.relationshipsOf(main);
  if (!opensPlainly(workbook) || related.some(({ type }) => UNSUITABLE_PARTS.includes(type)))
    return undefined;

  const tabs = children(child(workbook, 'sheets'), 'sheet').map((element) => {
    const { type, part = '' } = related.find(({ id }) => id === attribute(element, 'id')) ?? {};
    const worksheet = type === 'worksheet' ? archive.take(part, 'worksheet') : undefined;
    return { part, worksheet, visible: (attribute(element, 'state') ?? 'visible') === 'visible' };
  });
  const active = Number(attribute(child(child(workbook, 'bookViews'), 'workbookView'), 'activeTab') ?? 0);
  const { part = '', worksheet, visible } = tabs[active] ?? {};
  // What is typed while several tabs are selected goes into all of them.
  const grouped = tabs.some((tab, index) => index !== active && isSelected(tab.worksheet));
  if (!worksheet || !visible || grouped || tabs.some((tab) => isProtected(tab.worksheet))) return undefined;
  return {
    active,
    visible: tabs.map((tab) => tab.visible),
    special: [
      ...specialRanges(worksheet),
      ...hiddenRanges(worksheet),
      ...tableHeaders(archive, part, worksheet),
    ],
  };
}

function opensPlainly(workbook: XmlElement): boolean {
  const sharing = child(workbook, 'fileSharing');
  const locked = isTrue(attribute(child(workbook, 'workbookProtection'), 'lockStructure'));
  const readOnly =
    isTrue(attribute(sharing, 'readOnlyRecommended')) ||
    ['reservationPassword', 'hashValue'].some((name) => attribute(sharing, name) !== undefined);
  // "Precision as shown" rounds what formulas give.
  const rounded = !isTrue(attribute(child(workbook, 'calcPr'), 'fullPrecision') ?? '1');
  return !locked && !readOnly && !rounded;
}

function isSelected(worksheet: XmlElement | undefined): boolean {
  return isTrue(attribute(child(child(worksheet, 'sheetViews'), 'sheetView'), 'tabSelected'));
}

function isProtected(worksheet: XmlElement | undefined): boolean {
  return isTrue(attribute(child(worksheet, 'sheetProtection'), 'sheet'));
}

function rangesIn(elements: XmlElement[], name: string): Range[] {
  return elements
    .flatMap((element) => attribute(element, name)?.split(' ') ?? [])
    .flatMap((ref) => parseRange(ref) ?? []);
}

/** Cells that refuse input, or that are more than their value. */
function specialRanges(worksheet: XmlElement): Range[] {
  const arrayFormulas = children(child(worksheet, 'sheetData'), 'row')
    .flatMap((row) => children(row, 'c').flatMap((cell) => children(cell, 'f')))
    .filter((formula) => attribute(formula, 't') !== 'shared');
  return [
    ...rangesIn(children(child(worksheet, 'mergeCells'), 'mergeCell'), 'ref'),
    ...rangesIn(children(child(worksheet, 'hyperlinks'), 'hyperlink'), 'ref'),
    ...rangesIn(children(child(worksheet, 'dataValidations'), 'dataValidation'), 'sqref'),
    ...rangesIn(arrayFormulas, 'ref'),
  ];
}

function hiddenRanges(worksheet: XmlElement): Range[] {
  const hidden = (parent: string, name: string) =>
    children(child(worksheet, parent), name).filter((element) => isTrue(attribute(element, 'hidden')));
  const rows = hidden('sheetData', 'row').map((element) => Number(attribute(element, 'r')));
  return [
    ...rows.map((row) => ({ first: { row, column: 1 }, last: { row, column: Infinity } })),
    ...hidden('cols', 'col').map((element) => ({
      first: { row: 1, column: Number(attribute(element, 'min')) },
      last: { row: Infinity, column: Number(attribute(element, 'max')) },
    })),
  ];
}

/** Formulas name a table's columns by these cells, and are rewritten when one changes. */
function tableHeaders(archive: Archive, part: string, worksheet: XmlElement): Range[] {
  if (!child(child(worksheet, 'tableParts'), 'tablePart')) return [];
  const tables = archive.relationshipsOf(part).filter(({ type }) => type === 'table');
  return rangesIn(
    tables.map((table) => archive.take(table.part, 'table')),
    'ref',
  ).map(({ first, last }) => ({ first, last: { row: first.row, column: last.column } }));
}
