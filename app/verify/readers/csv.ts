import { CsvError, parse } from 'csv-parse/sync';
import { decodeText, withUnixLineEnds } from './text.ts';
import { UnreadableError } from './unreadable.ts';

export interface Table {
  /** Rows may differ in length. A blank line is a row of one empty field; blank rows at the end are dropped. */
  rows: string[][];
  delimiter: string;
}

export const MAX_CSV_LINES = 200_000;

/** A tie goes to the earlier one: commas are common inside the fields of the other two kinds, but not the reverse. */
const DELIMITERS = ['\t', ';', ','];
const SAMPLE = { rows: 50, characters: 200_000 };

/** Reads comma, semicolon or tab separated text. Excel's `sep=` line is obeyed. Fields are never trimmed. */
export function readCsv(bytes: Uint8Array): Table {
  const whole = withUnixLineEnds(decodeText(bytes));
  const declared = /^"?sep=([^\n"])"?[,;\t]*(?:\n|$)/i.exec(whole);
  const text = whole.slice(declared?.[0].length ?? 0);
  const delimiter = declared?.[1] ?? guessDelimiter(text);
  refuseTooManyLines(text);
  try {
    const rows = parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
    });
    return {
      rows: rows.slice(0, rows.findLastIndex((row) => row.some((field) => field !== '')) + 1),
      delimiter,
    };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause = error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quoted field is never closed' : error.message;
    throw new UnreadableError(`It is not valid CSV: ${cause}.`);
  }
}

function refuseTooManyLines(text: string): void {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (++lines > MAX_CSV_LINES)
      throw new UnreadableError(`It has more than ${MAX_CSV_LINES.toLocaleString('en')} lines.`);
  }
}

function guessDelimiter(text: string): string {
  // Quoted fields are masked, so that what is inside them has no vote, whichever delimiter is right.
  const lines = text
    .slice(0, SAMPLE.characters)
    .replaceAll(/(?<=^|[\n,;\t])"[^"]*(?:""[^"]*)*(?:"|$)/g, 'x')
    .split('\n')
    .filter((line) => line !== '')
    .slice(0, SAMPLE.rows);
  const [best] = DELIMITERS.map((delimiter) => ({ delimiter, fit: fitOf(lines, delimiter) })).sort(
    (a, b) => b.fit - a.fit,
  );
  if (best && best.fit > 0) return best.delimiter;
  // A single column. A delimiter that never occurs leaves values such as `1,5` whole.
  return DELIMITERS.findLast((delimiter) => !lines.some((line) => line.includes(delimiter))) ?? ',';
}

/** How many lines the delimiter splits, counting twice those that agree on the number of fields. */
function fitOf(lines: string[], delimiter: string): number {
  const widths = lines.map((line) => line.split(delimiter).length);
  const divided = widths.filter((width) => width > 1);
  if (widths[0] === 1 && divided.length * 2 < lines.length) return 0;
  const agreeing = Map.groupBy(divided, (width) => width).values();
  return divided.length + Math.max(0, ...agreeing.map((group) => group.length));
}
