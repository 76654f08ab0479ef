import type { CellFormat } from '../../model/verifier.ts';
import type { CheckOf } from '../graph.ts';
import { cellAt, rowsOf, type Cell, type Workbook } from '../readers/workbook.ts';
import { parseAddress } from '../readers/xlsx/address.ts';
import { canonicalFormula } from '../readers/xlsx/formula.ts';
import { sameNumberFormat } from '../readers/xlsx/number-format.ts';
import type { Format } from '../readers/xlsx/styles.ts';
import { count, fail, pass, show, showBoth, type Verdict } from '../verdict.ts';
import { compareRows } from './rows.ts';
import { sameValue } from './values.ts';

export const EMPHASES = ['bold', 'italic', 'underline'] as const;

type Expectation = CheckOf<'cells'>['cells'][string];

export function checkCells(check: CheckOf<'cells'>, workbook: Workbook): Verdict {
  const sheet = workbook.sheets.find(({ name }) => name === check.sheet);
  if (!sheet) return missingSheet(check.sheet, workbook);
  const cells = Object.entries(check.cells).map(([address, expected]) => {
    const position = parseAddress(address);
    if (!position) throw new RangeError(`${address} is not a cell.`);
    return { address, expected, cell: cellAt(sheet, position) };
  });
  for (const { address, expected, cell } of cells) {
    const name = `${sheet.name}!${address}`;
    const difference =
      formulaDifference(name, expected, cell) ??
      valueDifference(name, expected, cell) ??
      formatDifference(name, expected.format ?? {}, cell.format);
    if (difference) return difference;
  }
  return pass(
    `${count(cells.length, 'cell')} of ${sheet.name} ${cells.length === 1 ? 'is' : 'are'} as expected.`,
    cells.map(({ address, expected }) => `${address}: ${show(expected)}`).join('; '),
    cells
      .map(({ address, cell }) => `${address}: ${describeContent(cell)}, ${describeFormat(cell.format)}`)
      .join('; '),
  );
}

export function checkSheet(check: CheckOf<'sheet-equals'>, workbook: Workbook): Verdict {
  const sheet = workbook.sheets.find(({ name }) => name === check.sheet);
  return sheet ? compareRows(check.rows, rowsOf(sheet), check.rowOrder) : missingSheet(check.sheet, workbook);
}

export function checkSheetNames({ names }: CheckOf<'sheet-names'>, workbook: Workbook): Verdict {
  const found = sheetNamesOf(workbook);
  if (show(found) === show(names)) return pass('The sheets have the expected names and order.', show(names));
  const reordered = show(found.toSorted()) === show(names.toSorted());
  return fail(
    reordered ? 'The sheets are in another order.' : 'The sheet names differ.',
    show(names),
    show(found),
  );
}

export function sheetNamesOf(workbook: Workbook): string[] {
  return workbook.sheets.map(({ name }) => name);
}

export function describeContent({ value, formula, error }: Cell): string {
  const result = error ? `the error ${value}` : show(value ?? undefined);
  if (formula === undefined) return result;
  return value === null ? `=${formula}` : `=${formula}, which gives ${result}`;
}

export function describeFormat(format: CellFormat): string {
  const emphases = EMPHASES.filter((aspect) => format[aspect]);
  return `${emphases.join(' ') || 'plain'}, format ${format.numberFormat}`;
}

function missingSheet(name: string, workbook: Workbook): Verdict {
  return fail(`There is no sheet called ${name}.`, show(name), show(sheetNamesOf(workbook)));
}

function formulaDifference(name: string, { formula }: Expectation, cell: Cell): Verdict | undefined {
  if (formula === undefined) return undefined;
  const expected =
    typeof formula === 'string' ? formula.replace(/^=?/, '=') : formula ? 'a formula' : 'no formula';
  if (cell.formula === undefined) {
    return formula === false ? undefined : fail(`${name} holds no formula.`, expected, describeContent(cell));
  }
  if (formula === true) return undefined;
  if (formula === false) return fail(`${name} holds a formula.`, expected, describeContent(cell));
  if (canonicalFormula(formula) === canonicalFormula(cell.formula)) return undefined;
  return fail(`${name} holds another formula.`, expected, describeContent(cell));
}

function valueDifference(name: string, { value }: Expectation, cell: Cell): Verdict | undefined {
  if (value === undefined || sameValue(value, cell.value)) return undefined;
  const [expected, found] = showBoth(value ?? undefined, cell.value);
  const isPlainText = typeof cell.value === 'string' && !cell.error && cell.formula === undefined;
  const reason = cell.value === null ? `${name} is empty.` : `${name} has another value.`;
  return fail(reason, expected, isPlainText ? found : describeContent(cell));
}

function formatDifference(name: string, expected: CellFormat, found: Format): Verdict | undefined {
  const aspect = EMPHASES.find((key) => expected[key] !== undefined && expected[key] !== found[key]);
  if (aspect) {
    const state = (on: boolean) => `${on ? '' : 'not '}${aspect === 'underline' ? 'underlined' : aspect}`;
    return fail(`${name} is ${state(found[aspect])}.`, state(!found[aspect]), state(found[aspect]));
  }
  if (expected.numberFormat === undefined || sameNumberFormat(expected.numberFormat, found.numberFormat))
    return undefined;
  return fail(`${name} has another number format.`, expected.numberFormat, found.numberFormat);
}
