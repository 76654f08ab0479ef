import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';

/** Node's arguments for a launcher whose child runs `code`. */
function launcher(code: string): string[] {
  const parent = `
    import { startChild } from ${JSON.stringify(new URL('child.js', import.meta.url).href)};
    process.exitCode = await startChild([process.execPath, '-e', process.argv[1]]).status;`;
  return ['--input-type=module', '-e', parent, code];
}

/** Prints each signal, takes a while to clean up, and ends with status 7. */
const COUNTER = `
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => { console.log(name); setTimeout(() => process.exit(7), 500); });
  }
  console.error('ready');
  setTimeout(() => {}, 20_000);`;

test.each([
  { how: 'Ctrl+C', signal: 'SIGINT', to: ['group'] },
  { how: 'Ctrl+C that npm repeats', signal: 'SIGINT', to: ['group', 'launcher'] },
  { how: 'kill -INT', signal: 'SIGINT', to: ['launcher'] },
  { how: 'kill', signal: 'SIGTERM', to: ['launcher'] },
  { how: 'kill of the group', signal: 'SIGTERM', to: ['group'] },
])('$how reaches the child once, and the launcher waits for it', async ({ signal, to }) => {
  const parent = spawn(process.execPath, launcher(COUNTER), { detached: true });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const printed = parent.stdout.toArray();
  await once(parent.stderr, 'data');
  for (const target of to) process.kill(target === 'group' ? -parent.pid : parent.pid, signal);
  expect(await once(parent, 'exit')).toEqual([7, null]);
  expect((await printed).join('')).toBe(`${signal}\n`);
});

test.each([
  ['', 0],
  ['process.exit(1)', 1],
  ['process.kill(process.pid, "SIGKILL")', 137],
])('a child that runs `%s` gives status %i', (code, status) => {
  expect(spawnSync(process.execPath, launcher(code)).status).toBe(status);
});
