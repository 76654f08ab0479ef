import type { Tally } from '../model/outcome.ts';
import type { Finding } from '../model/proof.ts';
import type { ApiOutputs } from '../server/router.ts';
import { count } from '../verify/verdict.ts';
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
          ...describeSources(value.sources),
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
      return { lines: describeRun(value) };
  }
}

function describeRun(result: Extract<Result, { kind: 'train' }>['value']): string[] {
  const { run, steps, checkpoint, heldOut, evaluations, unseenFamily, sources } = result;
  const rates = (part: 'heldOut' | 'unseen') =>
    table(
      (['before', 'after'] as const).map((when) => {
        const tally = evaluations[when][part];
        return ['', `${when} GRPO`, tally ? describeTally(tally) : 'not measured'];
      }),
    );
  return [
    `Run ${run}: ${count(steps, 'GRPO step')} on ${count(result.trainingTasks, 'task')}.`,
    `${count(heldOut, 'held-out task')}:`,
    ...rates('heldOut'),
    ...(unseenFamily
      ? [
          `${count(unseenFamily.tasks, 'task')} of the unseen family ${unseenFamily.family}:`,
          ...rates('unseen'),
        ]
      : []),
    ...describeSources(sources),
    `Checkpoint: ${checkpoint}`,
  ];
}

function describeSources(sources: string[]): string[] {
  return sources.length > 0 ? [`Documents used: ${sources.join(', ')}`] : [];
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
