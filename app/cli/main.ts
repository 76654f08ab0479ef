import { CommanderError } from 'commander';
import { messageOf, UserError } from '../model/errors.ts';
import { note, print } from './invocation.ts';
import { buildProgram } from './program.ts';
import { stopSignal } from './signals.ts';

// A closed pipe or terminal must not end the process before it has removed its desktops.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const signal = stopSignal();
try {
  await buildProgram(signal).parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) fail(error);
}

function fail(error: unknown): void {
  let message = messageOf(error);
  if (error instanceof CommanderError) {
    // Commander has already written its complaint, or the help.
    message = error.code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '');
  } else if (error instanceof UserError || (error instanceof Error && error.name === 'TRPCClientError')) {
    note(`error: ${message}`);
  } else if (signal.aborted) message = 'Stopped.';
  else console.error(error);

  // Parsing may have stopped before it reached the flag.
  if (process.argv.includes('--json')) print({ json: true }, { json: { error: message }, lines: [] });
  process.exitCode = 2;
}
