import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { SetupContext } from '../setup/context.ts';

/** An empty folder that lasts as long as the running test. Its path is short enough to hold sockets. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pd-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A set-up context that keeps what it is told and asked, and gives one answer to every question. */
export function recordingSetup(answer = false): SetupContext & { said: string[] } {
  const said: string[] = [];
  return {
    said,
    say: (message) => void said.push(message),
    consent(question) {
      said.push(question);
      return Promise.resolve(answer);
    },
  };
}
