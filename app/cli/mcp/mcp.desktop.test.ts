import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { ensureEngine } from '../../desktop/engine.ts';
import { readAddress } from '../../engine/address.ts';
import { EXAMPLE } from '../../generate/authoring/example.ts';
import { defaultSetupContext } from '../../setup/context.ts';
import { required } from '../../store/missing.ts';
import { runCli } from '../../testing/cli.ts';
import { temporaryFolder } from '../../testing/records.ts';
import { clientOf } from '../connection.ts';
import { MODEL_WRITTEN, startClient } from './testing.ts';

const SOON = { timeout: 60_000, interval: 250 };
const env = { PROOFDESK_DESKTOPS: '3' };

function apiOf(workspace: string) {
  return clientOf(required(readAddress(workspace), 'engine'));
}

async function containersOf(pid: number): Promise<number> {
  const docker = await ensureEngine(defaultSetupContext());
  return (await docker.listContainers({ all: true, filters: { label: [`proofdesk.pid=${pid}`] } })).length;
}

test('an author tries a draft, gets its findings and repairs it', async () => {
  const workspace = temporaryFolder();
  const { call, pid } = await startClient(workspace, { args: ['--author', 'some-model'], env });
  const unsaved = [{ steps: EXAMPLE.solutions[0]?.steps.slice(0, -1) }];

  const tried = await call('try_task', { id: 'eggs', task: { ...EXAMPLE, solutions: unsaved } });
  expect(tried.text).toMatch(/^Doing nothing: fail\nThe solution: fail\n- Eggs are last.*menu "File" @/s);
  expect(await sharp(tried.images[0]).metadata()).toMatchObject({ width: 1280, height: 800 });
  const missing = await call('act', { steps: [{ do: 'click', target: { name: 'Nowhere' } }] });
  expect(missing).toMatchObject({ isError: true, text: expect.stringContaining('No element matches') });
  const menu = ['File', 'Save'].map((name) => ({ do: 'click', target: { name } }));
  await call('act', { steps: menu, show: 'nothing' });
  expect((await call('read_path', { path: 'Documents/shopping.txt' })).text).toMatch(/milk\neggs\n$/);
  expect((await call('grade_desktop')).text).toBe('pass');
  await call('release_desktop');

  const rejected = await call('submit_task', { id: 'eggs' });
  expect(rejected.text).toMatch(/^Version 1 of eggs is rejected.*## solution-fails.*expected: .*Cure: /s);
  expect(rejected.images).toHaveLength(1);
  const repaired = await call('submit_task', { id: 'eggs', change: { solutions: EXAMPLE.solutions } });
  expect(repaired.text).toMatch(/^Version 2 of eggs is proven, .* near-miss/);
  expect(await apiOf(workspace).tasks.get.query({ id: 'eggs' })).toMatchObject({
    lineage: { origin: 'mcp', author: 'some-model' },
    proof: { verdict: 'proven' },
  });
  await expect.poll(() => containersOf(pid), SOON).toBe(0);
});

test('clients share an engine, and outlive each other', async () => {
  const workspace = temporaryFolder();
  const start = (name: string) => startClient(workspace, { name, env });
  const [host, killed, last] = await Promise.all([start('host'), start('killed'), start('last')]);
  const wall = async () => (await apiOf(workspace).desktops.live.query()).map(({ policy }) => policy);

  await host.call('lease_desktop');
  await killed.call('lease_desktop');
  expect(await wall()).toEqual(['host', 'killed']);
  expect((await last.call('lease_desktop')).text).toContain('Authors may hold 2 desktops at a time');

  process.kill(killed.pid, 'SIGKILL');
  await expect.poll(wall, SOON).toEqual(['host']);
  await expect
    .poll(async () => (await last.call('lease_desktop', { setup: EXAMPLE.setup })).isError, SOON)
    .toBe(false);
  await last.call('act', { steps: [{ do: 'type', text: 'Saturday: ' }] });
  await last.call('run_command', { command: 'echo once >> log' });

  await host.client.close();
  await expect.poll(() => containersOf(host.pid), SOON).toBe(0);
  expect((await last.call('look')).text).toMatch(/set up afresh.*Saturday: To buy/s);
  expect((await last.call('read_path', { path: 'log' })).text).toBe('once\n');
  expect(await wall()).toEqual(['last']);
});

test('a shipped model-written task is proven from its file', async () => {
  const file = join(MODEL_WRITTEN, 'move-staging-to-a-free-port.json');
  const { status, json } = await runCli(temporaryFolder(), 'prove', file);
  expect(json).toMatchObject({ verdict: 'proven', findings: [] });
  expect(status).toBe(0);
});
