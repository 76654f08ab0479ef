import { posix } from 'node:path';
import type { Random } from '../../model/random.ts';
import { GOODS, PLACES, SUBJECTS, table, TOPICS } from '../vocabulary.ts';
import { MAX_DECIMALS, type Entry, type TableSheet } from './writer.ts';

/** Only the top left part of a larger CSV file goes into a workbook. */
const CSV_EXTENT = { rows: 500, columns: 30 };
/** The limits of the xlsx format. */
const MAX_CELL_CHARACTERS = 32_767;
const MAX_SHEET_NAME_CHARACTERS = 31;

const NUMBER_LIKE = /^-?\d[\d.,]*$/;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:[.,](\d+))?$/;
/** A thousand and something, or one and a bit, depending on who wrote it. */
const AMBIGUOUS_NUMBER = /^-?[1-9]\d{0,2}[.,]\d{3}$/;

export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** A CSV file as a sheet, or nothing where a field is too long for a cell. */
export function csvSheet(fileName: string, rows: readonly string[][]): TableSheet | undefined {
  const part = rows.slice(0, CSV_EXTENT.rows).map((row) => row.slice(0, CSV_EXTENT.columns));
  if (part.some((row) => row.some((field) => field.length > MAX_CELL_CHARACTERS))) return undefined;
  const stem = posix.parse(fileName).name;
  const allowed =
    stem.length <= MAX_SHEET_NAME_CHARACTERS && /^[\p{L}\p{N}]+(?:[ _-][\p{L}\p{N}]+)*$/u.test(stem);
  return { name: allowed ? stem : 'Sheet1', rows: withNumbers(part) };
}

/** A column in which any number is doubtful, such as `007` or `1.234`, stays text throughout. */
function withNumbers(rows: readonly string[][]): Entry[][] {
  const doubtful = new Set(
    rows.flatMap((row) =>
      row.flatMap((field, column) =>
        NUMBER_LIKE.test(field.trim()) && !numberOf(field.trim()) ? column : [],
      ),
    ),
  );
  return rows.map((row) =>
    row.map((field, column) => (doubtful.has(column) ? field : (numberOf(field.trim()) ?? field))),
  );
}

function numberOf(field: string): Entry | undefined {
  const match = PLAIN_NUMBER.exec(field);
  // A cell keeps 15 digits, and would change the rest.
  if (!match || AMBIGUOUS_NUMBER.test(field) || field.replaceAll(/\D/g, '').length > MAX_DECIMALS)
    return undefined;
  return { value: Number(field.replace(',', '.')), decimals: match[1]?.length ?? 0 };
}

/** A sheet name that differs from all of `taken` by more than case. */
export function freshSheetName(random: Random, taken: readonly string[]): string {
  for (;;) {
    const subject = random.pick(SUBJECTS);
    const name = random.pick([
      capital(subject),
      capital(random.pick(GOODS)),
      random.pick(PLACES),
      `${capital(random.pick(TOPICS))} ${subject}`,
      `${capital(subject)} ${random.int(2015, 2030)}`,
      `Q${random.int(1, 4)} ${subject}`,
    ]);
    if (!taken.some((other) => other.toLowerCase() === name.toLowerCase())) return name;
  }
}

function figures(random: Random): string[][] {
  const periods = random
    .pick(['Q1 Q2 Q3 Q4', 'Jan Feb Mar Apr May Jun', 'Mon Tue Wed Thu Fri', 'Plan Actual'])
    .split(' ');
  const { heading, names } = random.pick([
    { heading: 'Branch', names: PLACES },
    { heading: 'Product', names: GOODS },
    { heading: 'Project', names: TOPICS },
  ]);
  const most = random.pick([40, 900, 25_000]);
  const rows = random
    .shuffle(names)
    .slice(0, random.int(4, 14))
    .map((name) => [capital(name), ...periods.map(() => String(random.int(1, most)))]);
  return [[heading, ...periods], ...rows];
}

function orders(random: Random): string[][] {
  const first = random.int(1, 900);
  const rows = Array.from({ length: random.int(5, 16) }, (_, index) => [
    String(first + index).padStart(4, '0'),
    capital(random.pick(GOODS)),
    String(random.int(1, 120)),
    (random.int(50, 9999) / 100).toFixed(2),
    random.pick(PLACES),
    random.pick(['Open', 'Packed', 'Shipped', 'Paid']),
  ]);
  return [['Order', 'Item', 'Quantity', 'Unit price', 'Destination', 'Status'], ...rows];
}

/** Two or three sheets, each with a table of text and numbers. */
export function builtInSheets(random: Random): TableSheet[] {
  const names: string[] = [];
  const count = random.int(2, 3);
  const numbered = random.chance(0.25);
  while (names.length < count)
    names.push(numbered ? `Sheet${names.length + 1}` : freshSheetName(random, names));
  return names.map((name) => ({ name, rows: withNumbers(random.pick([table, figures, orders])(random)) }));
}
