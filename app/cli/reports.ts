import type { Tally } from '../model/outcome.ts';
import type { Finding } from '../model/proof.ts';
import type { ApiOutputs } from '../server/router.ts';
import type { Report } from './invocation.ts';

type Result = ApiOutputs['jobs']['result'];

export function reportOf({ kind, value }: Result): Omit<Report, 'json'> {
  switch (kind) {
    case 'generate':
      return {
        lines: [
          ...value.accepted.map((id) => `proven    ${id}`),
          ...value.rejected.map(
            ({ id, findings }) => `rejected  ${id} (${findings.map((f) => f.kind).join(', ')})`,
          ),
          `Tasks: ${value.accepted.length} proven, ${value.rejected.length} rejected.`,
          ...(value.sources.length > 0 ? [`Documents used: ${value.sources.join(', ')}`] : []),
        ],
      };
    case 'prove':
      return {
        lines: [
          `${value.task}, version ${value.taskVersion}: ${value.verdict}`,
          ...value.findings.map(describeFinding),
        ],
        negative: value.verdict === 'rejected',
      };
    case 'rollout':
      return {
        lines: [
          ...table(value.episodes.map(({ outcome, task, id, cause }) => [outcome, task, id, cause ?? ''])),
          `${value.policy}: ${describeTally(value.tally)}`,
        ],
      };
    case 'train':
    case 'loop':
      return { lines: [`Run ${value.run}`] };
  }
}

function describeFinding({ kind, detail }: Finding): string {
  return `  ${kind}: ${detail}`;
}

function describeTally({ pass, fail, invalid, rate }: Tally): string {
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
