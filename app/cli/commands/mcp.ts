import { type Command, InvalidArgumentError } from 'commander';
import type { Kit } from './kit.ts';

function authorName(value: string): string {
  if (value.trim() === '' || value.length > 200) throw new InvalidArgumentError('Give 1 to 200 characters.');
  return value;
}

export function addMcp(program: Command, { invocation }: Kit): void {
  program
    .command('mcp')
    .description('serve desktops and the gates to a coding agent, over MCP on standard input and output')
    .option(
      '--author <name>',
      "the model to record as each task's author (default: the client's name)",
      authorName,
    )
    .action(async ({ author }: { author?: string }) =>
      (await import('../mcp/serve.ts')).serveMcp(invocation(), author),
    );
}
