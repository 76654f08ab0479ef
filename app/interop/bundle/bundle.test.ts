import { hash } from 'node:crypto';
import { globSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { settle } from '../../audit/agreement/consequences.ts';
import { loadSample, readSample } from '../../engine/sample.ts';
import { ROWS, TABLES } from '../../store/transfer-rows.ts';
import { DATABASE_FILE, type Workspace } from '../../store/workspace.ts';
import { auditScene, person } from '../../testing/audit.ts';
import { exporting, textAt } from '../../testing/exports.ts';
import { importing } from '../../testing/imports.ts';
import { proofRecord, taskRecord, temporaryWorkspace } from '../../testing/records.ts';
import { MANIFEST, RECORDS } from './format.ts';

const rowsOf = ({ transfer }: Workspace) => [...transfer.rows()];
const blobsOf = ({ blobs }: Workspace) =>
  readSample()
    .blobs.map((bytes) => hash('sha256', bytes))
    .filter((name) => blobs.has(name));

/** A workspace with a row in every table that a bundle carries. */
function audited(): Workspace {
  const workspace = temporaryWorkspace();
  const { labels, regressions, tasks } = workspace;
  const { task, draw, review } = auditScene(workspace);
  const queue = draw();
  labels.retract(labels.add(person('first'), { episode: 'pass-0', verdict: 'pass' }, false, { queue }).id);
  review(person('first'), queue, { 'pass-0': 'fail', 'fail-0': 'fail' });
  const pins = [{ node: 'all', text: '=1+1' }];
  labels.add(person('second'), { episode: 'pass-0', verdict: 'fail', note: 'Misspelt', pins }, true, {
    role: 'adjudication',
  });
  settle(workspace, 'pass-0');
  tasks.add({ ...task, version: 2, instruction: 'Again.' });
  const createdAt = new Date().toISOString();
  tasks.addWaiver(proofRecord(), 'unattacked', { reason: 'Seen', by: 'second', createdAt });
  workspace.episodes.addGradings([
    { episode: 'pass-0', taskVersion: 2, outcome: { status: 'fail', score: 0, checks: [] }, createdAt },
  ]);
  regressions.addResult('pass-0', 2, 'fail');
  regressions.addRepair({ id: task.id, version: 2 }, ['pass-0']);
  workspace.suspects.add({ episode: 'pass-1', sign: 'few-steps', detail: 'One step' });
  return workspace;
}

test('a bundle moves every row and blob, and importing it again adds nothing', async () => {
  const [from, to] = [audited(), temporaryWorkspace()];
  loadSample(from);
  expect(new Set(rowsOf(from).map(({ table }) => table))).toEqual(new Set(TABLES));
  const { dir } = await exporting(from, 'bundle');
  expect(await importing(to, dir)).toMatchObject({
    episodes: from.episodes.count(),
    labels: 4,
    problems: [],
  });
  expect(await importing(to, dir)).toMatchObject({ tasks: 0, episodes: 0, labels: 0, problems: [] });
  expect(rowsOf(to)).toEqual(rowsOf(from));
  expect(blobsOf(to)).toEqual(blobsOf(from));
  expect([to.tasks.list(), to.episodes.list()]).toEqual([from.tasks.list(), from.episodes.list()]);
});

test('a bundle carries every column of its tables, but for those that follow from a body', () => {
  using db = Object.assign(new Database(join(temporaryWorkspace().dir, DATABASE_FILE), { readonly: true }), {
    [Symbol.dispose]: () => db.close(),
  });
  for (const table of TABLES.filter((name) => name !== 'tasks' && name !== 'episodes')) {
    const columns = db
      .prepare(`SELECT name FROM pragma_table_info(?) WHERE name <> 'seq'`)
      .pluck()
      .all(table);
    expect(new Set(columns), table).toEqual(new Set(Object.keys(ROWS[table].shape)));
  }
});

test("a bundle joins a workspace's own labels, and hides none of its newer proofs", async () => {
  const [from, to] = [audited(), temporaryWorkspace()];
  auditScene(to);
  to.labels.add(person('third'), { episode: 'fail-1', verdict: 'pass' }, false);
  to.tasks.addProof(proofRecord({ verdict: 'rejected', createdAt: '2999-01-01T00:00:00.000Z' }));
  expect(await importing(to, (await exporting(from, 'bundle')).dir)).toMatchObject({
    tasks: 1,
    episodes: 0,
    labels: 4,
  });
  const labels = [...to.labels.of('fail-1'), ...to.labels.of('pass-0')];
  expect(labels.map(({ reviewer, verdict }) => `${reviewer.name} ${verdict}`)).toEqual([
    'third pass',
    'first fail',
    'second fail',
  ]);
  expect(to.regressions.of('orchard')).toMatchObject([{ label: labels[2]?.id }]);
  expect(to.tasks.proof('orchard', 1)?.verdict).toBe('rejected');
});

const edit = (name: string, change: (text: string) => string) => (dir: string) =>
  writeFileSync(join(dir, name), change(textAt(dir, name)));
const firstBlob = (dir: string) => join(dir, globSync('blobs/*/*', { cwd: dir })[0] ?? '');

test.for<[string, (dir: string, to: Workspace) => void]>([
  [
    'is cut short or was changed',
    edit(RECORDS, (text) => text.slice(0, text.lastIndexOf('\n', text.length - 2))),
  ],
  ['newer Proofdesk (format 2)', edit(MANIFEST, (text) => text.replace('"format": 1', '"format": 2'))],
  ['is missing', (dir) => rmSync(firstBlob(dir))],
  ['is damaged', (dir) => writeFileSync(firstBlob(dir), 'other')],
  ['has another version 2 of the task orchard', (_dir, to) => to.tasks.add(taskRecord({ version: 2 }))],
])('a bundle is refused whole: %s', async ([cause, spoil]) => {
  const [{ dir }, to] = [await exporting(audited(), 'bundle'), temporaryWorkspace()];
  spoil(dir, to);
  const before = rowsOf(to);
  expect((await importing(to, dir)).problems).toEqual([
    { path: dir, message: expect.stringContaining(cause) },
  ]);
  expect(rowsOf(to)).toEqual(before);
});

test('line ends from Windows do not spoil a bundle', async () => {
  const [from, to] = [audited(), temporaryWorkspace()];
  const { dir } = await exporting(from, 'bundle');
  for (const name of [RECORDS, MANIFEST]) edit(name, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)(dir);
  await importing(to, dir);
  expect(rowsOf(to)).toEqual(rowsOf(from));
});
