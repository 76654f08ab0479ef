import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recordingSetup, scratchFolder } from '../testing/setup.ts';
import { provideFolder } from './provide.js';

/** Node's arguments for another process that provides `folder` by running `body`. */
function provider(folder: string, body: string): string[] {
  const code = `
    import fs from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    import { provideFolder } from ${JSON.stringify(new URL('provide.js', import.meta.url).href)};
    const folder = process.argv[1];
    await provideFolder({ say() {} }, { folder, inputs: 'a', doing: 'working' }, async () => {
      fs.mkdirSync(folder);
      ${body}
    });`;
  return ['--input-type=module', '-e', code, folder];
}

async function stuckProvider(folder: string) {
  const body = `fs.writeFileSync(folder + '/half', ''); console.log('in'); await sleep(60_000);`;
  const child = spawn(process.execPath, provider(folder, body));
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

test('a folder is made once, and again when its inputs change', async () => {
  const folder = join(scratchFolder(), 'made');
  const make = vi.fn(async () => mkdirSync(folder));
  for (const inputs of ['a', 'a', 'b', 'b']) {
    await provideFolder(recordingSetup(), { folder, inputs, doing: 'working' }, make);
  }
  expect(make).toHaveBeenCalledTimes(2);
});

test('what a failure left behind is not trusted', async () => {
  const product = { folder: join(scratchFolder(), 'made'), inputs: 'a', doing: 'working' };
  const failing = provideFolder(recordingSetup(), product, async () => {
    mkdirSync(product.folder);
    writeFileSync(join(product.folder, 'half'), '');
    throw new Error('disk full');
  });
  await expect(failing).rejects.toThrow('disk full');
  await provideFolder(recordingSetup(), product, async () => mkdirSync(product.folder));
  expect(existsSync(join(product.folder, 'half'))).toBe(false);
});

test('of several processes that find a killed holder, exactly one does the work', async () => {
  const folder = join(scratchFolder(), 'made');
  const holder = await stuckProvider(folder);
  const body = `fs.appendFileSync(folder + '.log', 'x'); await sleep(300);`;
  const waiters = [1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, provider(folder, body)));
  holder.kill('SIGKILL');
  await Promise.all(waiters);
  expect(readFileSync(`${folder}.log`, 'utf8')).toBe('x');
  expect(existsSync(join(folder, 'half'))).toBe(false);
});

test('a waiter says whom it waits for, and can be cancelled', async () => {
  const folder = join(scratchFolder(), 'made');
  const holder = await stuckProvider(folder);
  const cancel = new AbortController();
  const say = vi.fn(() => cancel.abort());
  const make = vi.fn();
  const waiting = provideFolder(
    { say, signal: cancel.signal },
    { folder, inputs: 'a', doing: 'working' },
    make,
  );
  await expect(waiting).rejects.toThrow(/abort/);
  expect(say).toHaveBeenCalledWith(`Waiting for process ${holder.pid}, which is working.`);
  expect(make).not.toHaveBeenCalled();
});
