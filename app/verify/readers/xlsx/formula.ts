import { columnName, columnNumber, GRID, isOnGrid, type Position } from './address.ts';

const STRING = String.raw`"[^"]*(?:""[^"]*)*"`;
const QUOTED_NAME = String.raw`'[^']*(?:''[^']*)*'`;
const WORD = String.raw`[\p{L}\p{N}_.$]+`;

/** Strings, sheet names, table columns, whole-column and whole-row ranges, words, and then single characters. */
const TOKEN = new RegExp(
  [
    STRING,
    `${QUOTED_NAME}!?`,
    String.raw`\[[^\][]*\]`,
    String.raw`(?:\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\p{L}\p{N}_.$(!])`,
    String.raw`(?:\d+\.?\d*|\.\d+)E[+-]\d+`,
    `${WORD}[!(]?`,
    '.',
  ].join('|'),
  'gisu',
);
const REFERENCE = /^(?:(\$?)([A-Z]{1,3}))?(?:(\$?)(\d+))?$/i;

/** The formula of a cell that shares the one written at `from`: relative references move with the cell. */
export function moveFormula(formula: string, from: Position, to: Position): string {
  const move = (reference: string, needsBoth: boolean) => {
    const [, fixedColumn = '', letters, fixedRow = '', digits] = REFERENCE.exec(reference) ?? [];
    if (needsBoth ? !letters || !digits : !letters && !digits) return reference;
    const at = {
      column: letters ? columnNumber(letters.toUpperCase()) : 1,
      row: digits ? Number(digits) : 1,
    };
    if (!isOnGrid(at)) return reference;
    if (letters && !fixedColumn) at.column += to.column - from.column;
    if (digits && !fixedRow) at.row += to.row - from.row;
    if (!isOnGrid(at)) return '#REF!';
    return (letters ? fixedColumn + columnName(at.column) : '') + (digits ? `${fixedRow}${at.row}` : '');
  };
  return formula.replaceAll(TOKEN, (token) => {
    if (/^["'[]/.test(token)) return token;
    const ends = token.split(':');
    return ends.map((end) => move(end, ends.length === 1)).join(':');
  });
}

/**
 * A spelling for comparison. Outside strings it drops case, spaces, the leading `=`, needless quotes round sheet names,
 * and the ways in which Calc and Excel write the same thing differently. `renamed` maps old sheet names to new ones.
 */
export function canonicalFormula(formula: string, renamed: ReadonlyMap<string, string> = new Map()): string {
  const names = new Map([...renamed].map(([from, to]) => [from.toUpperCase(), to.toUpperCase()]));
  const tokens = (formula.replace(/^\s*=/, '').match(TOKEN) ?? []).map((token) => {
    if (token.startsWith('"')) return token;
    const upper = token.toUpperCase();
    if (upper.length > 1 && upper.endsWith('!')) {
      const name = upper.startsWith("'") ? upper.slice(1, -2).replaceAll("''", "'") : upper.slice(0, -1);
      return `'${(names.get(name) ?? name).replaceAll("'", "''")}'!`;
    }
    if (/^(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?$/.test(upper)) return String(Number(upper));
    if (upper === 'TRUE' || upper === 'FALSE') return `${upper}()`;
    return upper.trim().replace(/^(?:_XL(?:FN|WS)\.)+/, '');
  });
  return tokens.join('').replaceAll(LONG_RANGE, shortenRange);
}

/** Matches strings too, so that nothing inside one is taken for a range. */
const LONG_RANGE = new RegExp(
  String.raw`${STRING}|(${QUOTED_NAME}!)([$\w]+):\1|(\$?[A-Z]{1,3})\$?1:(\$?[A-Z]{1,3})\$?${GRID.rows}`,
  'g',
);

/** Calc saves `Stock!B2:Stock!B4` as `Stock!B2:B4`, and `B1:B1048576` as `B:B`. */
function shortenRange(match: string, sheet?: string, corner?: string, left?: string, right?: string): string {
  if (sheet !== undefined) return `${sheet}${corner}:`;
  return left === undefined ? match : `${left}:${right}`;
}
