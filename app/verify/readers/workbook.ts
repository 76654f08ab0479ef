import { messageOf } from '../../model/errors.ts';
import type { CellValue } from '../../model/verifier.ts';
import { budget, refuseOversized, UnreadableError } from './unreadable.ts';
import { Archive } from './xlsx/archive.ts';
import { readSheet, type Sheet } from './xlsx/sheet.ts';
import { readRuns } from './xlsx/strings.ts';
import { readStyles } from './xlsx/styles.ts';
import { attribute, child, children, isTrue } from './xlsx/xml.ts';

export { cellAt, isEmpty, type Cell, type Sheet } from './xlsx/sheet.ts';

export interface Workbook {
  /** In the order of their tabs, hidden ones included. A sheet that holds only a chart has no cells. */
  sheets: Sheet[];
}

/** Bounds `rowsOf`, for which one far-off cell would otherwise mean billions of empty ones. */
export const MAX_TABLE_CELLS = 5_000_000;

const MAX_CHARACTERS = 32_000_000;

export function readWorkbook(bytes: Uint8Array): Workbook {
  refuseOversized(bytes);
  if (bytes.length === 0) throw new UnreadableError('It is empty.');
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw new UnreadableError(
      'It is protected by a password, or is in the old xls format. Save it as plain xlsx.',
    );
  }
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) throw new UnreadableError('It is not an xlsx workbook.');
  try {
    return { sheets: readSheets(new Archive(bytes)) };
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    // The zip and XML libraries report damage with plain errors.
    throw new UnreadableError(`It is a damaged workbook (${messageOf(error).slice(0, 200)}).`, {
      cause: error,
    });
  }
}

/** A sheet's values from A1 to its last used row and column, as a rectangle. Empty cells are null. */
export function rowsOf(sheet: Sheet): CellValue[][] {
  const used = [...sheet.cells.values()].filter(({ value }) => value !== null);
  const height = used.reduce((most, { row }) => Math.max(most, row), 0);
  const width = used.reduce((most, { column }) => Math.max(most, column), 0);
  if (height * width > MAX_TABLE_CELLS) {
    throw new UnreadableError(
      `Sheet "${sheet.name}" spans more than ${MAX_TABLE_CELLS.toLocaleString('en')} cells.`,
    );
  }
  const rows = Array.from({ length: height }, () => Array<CellValue>(width).fill(null));
  for (const { row, column, value } of used) rows[row - 1]?.splice(column - 1, 1, value);
  return rows;
}

function readSheets(archive: Archive): Sheet[] {
  const main = archive.relationshipsOf('').find(({ type }) => type === 'officeDocument');
  if (!main) throw new UnreadableError('It is not an xlsx workbook.');
  const workbook = archive.take(main.part, 'workbook');
  const related = archive.relationshipsOf(main.part);
  const optionalPart = (wanted: string, root: string) => {
    const part = related.find(({ type }) => type === wanted)?.part;
    return part === undefined ? {} : archive.take(part, root);
  };
  const shared = {
    strings: children(optionalPart('sharedStrings', 'sst'), 'si').map(readRuns),
    styles: readStyles(optionalPart('styles', 'styleSheet')),
    date1904: isTrue(attribute(child(workbook, 'workbookPr'), 'date1904')),
    spend: budget(
      MAX_CHARACTERS,
      `Its cells hold more than ${MAX_CHARACTERS.toLocaleString('en')} characters.`,
    ),
  };
  const sheets = children(child(workbook, 'sheets'), 'sheet').map((element) => {
    const name = attribute(element, 'name') ?? '';
    const target = related.find(({ id }) => id === attribute(element, 'id'));
    if (!target) throw new UnreadableError(`Sheet "${name}" is missing from it.`);
    return readSheet(name, target.type === 'worksheet' ? archive.take(target.part, 'worksheet') : {}, shared);
  });
  if (sheets.length === 0) throw new UnreadableError('It has no sheets.');
  if (new Set(sheets.map(({ name }) => name)).size < sheets.length) {
    throw new UnreadableError('Two of its sheets have the same name.');
  }
  return sheets;
}
