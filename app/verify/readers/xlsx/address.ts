/** Rows and columns count from 1, as a spreadsheet shows them. */
export interface Position {
  row: number;
  column: number;
}

export interface Range {
  first: Position;
  last: Position;
}

export const GRID = { rows: 1_048_576, columns: 16_384 } as const;

export function columnName(column: number): string {
  if (column < 1) return '';
  return columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

export function columnNumber(name: string): number {
  let column = 0;
  for (const letter of name) column = column * 26 + letter.charCodeAt(0) - 64;
  return column;
}

export function addressOf({ row, column }: Position): string {
  return `${columnName(column)}${row}`;
}

export function isOnGrid({ row, column }: Position): boolean {
  return Number.isInteger(row) && row >= 1 && row <= GRID.rows && column >= 1 && column <= GRID.columns;
}

export function parseAddress(address: string): Position | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d*)$/.exec(address) ?? [];
  if (letters === undefined) return undefined;
  const position = { row: Number(digits), column: columnNumber(letters) };
  return isOnGrid(position) ? position : undefined;
}

/** Parses `B7`, or `A2:C9` with its top left corner first. */
export function parseRange(range: string): Range | undefined {
  const [from = '', to = from, ...rest] = range.split(':');
  const first = parseAddress(from);
  const last = parseAddress(to);
  if (!first || !last || rest.length > 0) return undefined;
  return first.row <= last.row && first.column <= last.column ? { first, last } : undefined;
}

export function contains({ first, last }: Range, { row, column }: Position): boolean {
  return row >= first.row && row <= last.row && column >= first.column && column <= last.column;
}
