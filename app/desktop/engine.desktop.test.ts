import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isRoot } from '../setup/system.ts';
import { recordingSetup, scratchFolder } from '../testing/setup.ts';
import { findDockerd, systemEngineRuns } from './engine-system.ts';
import { ensureEngine } from './engine.ts';

async function stopEngine(folder: string) {
  const pid = join(folder, 'pid');
  if (!existsSync(pid) || Number(readFileSync(pid, 'utf8')) === process.pid) return;
  process.kill(Number(readFileSync(pid, 'utf8')));
  await vi.waitUntil(() => !existsSync(pid), 60_000);
}

const possible = isRoot() && findDockerd() && !systemEngineRuns();

describe.runIf(possible)('the private engine (needs root, dockerd and no Docker service)', () => {
  test('starts once for two callers, and again over what a power cut leaves', async () => {
    const folder = scratchFolder();
    onTestFinished(() => stopEngine(folder));
    const setup = recordingSetup();
    const start = async () =>
      (await (await ensureEngine(setup, { endpoints: [], folder })).info()).DockerRootDir;

    expect(await Promise.all([start(), start()])).toEqual([join(folder, 'data'), join(folder, 'data')]);
    expect(setup.said.filter((line) => line.startsWith('Starting'))).toHaveLength(1);

    await stopEngine(folder);
    // The recorded ids now belong to a living process that is no engine.
    writeFileSync(join(folder, 'pid'), String(process.pid));
    writeFileSync(join(folder, 'docker.sock'), '');
    expect(await start()).toBe(join(folder, 'data'));
  });

  test('that cannot start is reported with its log and what to do', async () => {
    const folder = scratchFolder();
    onTestFinished(() => stopEngine(folder));
    writeFileSync(join(folder, 'data'), 'a file where the engine wants a folder');
    await expect(ensureEngine(recordingSetup(), { endpoints: [], folder })).rejects.toThrow(
      // Each version of dockerd has its own words for this, but all name the path.
      new RegExp(`did not come up[^]*${join(folder, 'data')}[^]*DOCKER_HOST`),
    );
  });
});
