import type { Tally } from '../model/outcome.ts';

export function describeTally({ pass, fail, invalid, rate }: Tally): string {
  const success = rate === null ? 'no graded episode' : `${(rate * 100).toFixed(1)}% success`;
  return `${success} (${pass} passed, ${fail} failed, ${invalid} invalid)`;
}

export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
