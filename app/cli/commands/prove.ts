import type { Command } from 'commander';
import type { Finding } from '../../model/proof.ts';
import type { Kit, ResultOf, Summary } from './kit.ts';

export function addProve(program: Command, { invocation }: Kit): void {
  program
    .command('prove')
    .description("run a task's trials on a real desktop")
    .argument('<task>', 'the id of a stored task, or a task file')
    .action(async (task: string) => (await import('../prove.ts')).prove(invocation(), task));
}

export function reportProve(value: ResultOf<'prove'>): Summary {
  return {
    lines: [
      `${value.task}, version ${value.taskVersion}: ${value.verdict}`,
      ...value.findings.map(describeFinding),
    ],
    negative: value.verdict === 'rejected',
  };
}

function describeFinding({ kind, detail }: Finding): string {
  return `  ${kind}: ${detail}`;
}
