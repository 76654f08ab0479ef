import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type Dockerode from 'dockerode';
import { beforeAll, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { ensureEngine } from '../desktop/engine.ts';
import { ensureImage } from '../desktop/image.ts';
import { readAddress } from '../engine/address.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { PROJECT } from '../setup/folders.js';
import { Workspace } from '../store/workspace.ts';
import { runCli, startCli } from '../testing/cli.ts';
import { proofRecord, taskRecord, temporaryFolder } from '../testing/records.ts';
import { clientOf } from './connection.ts';

const PATIENCE = { timeout: 120_000, interval: 100 };

let docker: Dockerode;
let image: string;

beforeAll(async () => {
  const setup = defaultSetupContext();
  docker = await ensureEngine(setup);
  image = await ensureImage(docker, setup);
});

function containersOf(pid: number | undefined) {
  return docker.listContainers({ all: true, filters: { label: [`proofdesk.pid=${pid}`] } });
}

test('tasks made from a folder pass with their solutions and fail untouched', async () => {
  const [workspace, documents] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(
    join(documents, 'harbour.txt'),
    'Harbour notes\nThe ferry leaves at nine.\nThe ferry returns at five.\n',
  );
  writeFileSync(join(documents, 'broken.xlsx'), 'not a workbook');
  const contents = () =>
    readdirSync(documents).map((name) => [name, readFileSync(join(documents, name), 'hex')]);
  const originals = contents();

  const made = await runCli(
    workspace,
    'generate',
    '--count',
    '2',
    '--apps',
    'files',
    '--seed',
    '1',
    '--from',
    documents,
  );
  expect(made).toMatchObject({ status: 0, json: { sources: ['harbour.txt'] } });
  expect(made.json.accepted).toHaveLength(2);
  expect(made.stderr).toContain('Skipped broken.xlsx');
  expect(contents()).toEqual(originals);

  const solved = await runCli(workspace, 'rollout', '--policy', 'reference');
  expect(solved.json.tally).toEqual({ pass: 2, fail: 0, invalid: 0, rate: 1 });
  const idle = await startCli(workspace, 'rollout', '--policy', 'noop').ended;
  expect(idle.stdout).toContain('0.0% success (0 passed, 2 failed, 0 invalid)');
});

test('the example task of the manual is proven', async () => {
  const file = join(PROJECT, 'fixtures', 'tasks', 'add-pears.json');
  expect(await runCli(temporaryFolder(), 'prove', file)).toMatchObject({
    status: 0,
    json: { verdict: 'proven', findings: [] },
  });
});

test('a task file whose solution fails is rejected with exit status 1', async () => {
  const file = join(temporaryFolder(), 'task.json');
  writeFileSync(file, `\uFEFF${JSON.stringify(taskRecord())}`, 'utf16le');
  expect(await runCli(temporaryFolder(), 'prove', file)).toMatchObject({
    status: 1,
    json: { verdict: 'rejected', findings: [{ kind: 'solution-fails' }] },
  });
});

test('a task that was proven on another image is proven again before it runs', async () => {
  const { status, stderr } = await runCli(workspaceProvenOn('an-older-image'), 'rollout', '--policy', 'noop');
  expect(stderr).toContain('Task orchard is left out, as its new proof failed: solution-fails');
  expect(status).toBe(2);
});

test('a rollout can be watched, leaves no container after Ctrl+C, and resumes where it was', async () => {
  const dir = workspaceProvenOn(image);
  vi.stubEnv('PROOFDESK_DESKTOPS', '1');
  const { child, ended, output } = startCli(dir, 'rollout', '--policy', 'reference', '--repeat', '12');
  vi.unstubAllEnvs();
  const address = await vi.waitUntil(() => output.stderr.includes('Watch at') && readAddress(dir), PATIENCE);
  const api = clientOf(address);

  // The desktop may end before its screen is reached.
  await vi.waitFor(async () => {
    const [desktop] = await api.desktops.live.query();
    const headers = { authorization: `Bearer ${address.token}` };
    const screen = new WebSocket(`ws://127.0.0.1:${address.port}/vnc/${desktop?.id}`, { headers });
    expect(String(await once(screen, 'message', { signal: AbortSignal.timeout(5000) }))).toMatch(/^RFB 003/);
  }, PATIENCE);

  await vi.waitUntil(async () => (await api.summary.query()).episodes > 0, PATIENCE);
  expect(await containersOf(child.pid)).not.toEqual([]);
  child.kill('SIGINT');
  const { status, stderr } = await ended;
  expect(status).toBe(2);
  expect(await containersOf(child.pid)).toEqual([]);

  const [, job = ''] = /cancelled.*jobs resume ([\w-]+)/.exec(stderr) ?? [];
  expect((await runCli(dir, 'jobs', 'resume', job)).json.episodes).toHaveLength(12);
  using workspace = Workspace.open(dir);
  expect(workspace.episodes.count()).toBe(12);
});

test('Ctrl+C while the first desktops are still starting leaves none', async () => {
  const { child, ended } = startCli(
    workspaceProvenOn(image),
    'rollout',
    '--policy',
    'noop',
    '--repeat',
    '50',
  );
  await vi.waitUntil(async () => (await containersOf(child.pid)).length > 0, { ...PATIENCE, interval: 10 });
  child.kill('SIGINT');
  expect((await ended).status).toBe(2);
  expect(await containersOf(child.pid)).toEqual([]);
});

function workspaceProvenOn(provenImage: string): string {
  using workspace = Workspace.open(temporaryFolder());
  workspace.tasks.add(taskRecord());
  workspace.tasks.addProof(proofRecord({ image: provenImage }));
  return workspace.dir;
}
