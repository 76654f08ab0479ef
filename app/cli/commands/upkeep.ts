import type { Command } from 'commander';
import { absolutePath } from '../arguments.ts';
import type { GcFlags } from '../upkeep.ts';
import type { Kit } from './kit.ts';

export function addUpkeep(program: Command, { invocation }: Kit): void {
  program
    .command('backup')
    .description('copy the workspace as of one moment; its engine may go on running')
    .argument('<dir>', 'a folder that is new or empty', absolutePath)
    .action(async (dir: string) => (await import('../upkeep.ts')).backupCommand(invocation(), dir));
  program
    .command('restore')
    .description('check a backup and make the workspace from it; it never overwrites one')
    .argument('<dir>', 'the backup', absolutePath)
    .action(async (dir: string) => (await import('../upkeep.ts')).restoreCommand(invocation(), dir));
  program
    .command('gc')
    .description('remove blobs that nothing names; it removes no task, episode, label or checkpoint')
    .option('--images', "also remove this machine's desktop images of other versions")
    .option('--dry-run', 'only say what would be removed')
    .action(async (flags: GcFlags) => (await import('../upkeep.ts')).gcCommand(invocation(), flags));
}
