import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tryLock } from '../engine/lock.ts';
import { listFiles } from '../setup/digest.ts';
import { runCli } from '../testing/cli.ts';
import { contentsOf, fillWorkspace } from '../testing/frozen.ts';
import { episodeRecord, temporaryFolder, temporaryWorkspace } from '../testing/records.ts';
import { backUp, restore } from './backup.ts';
import { collectGarbage } from './garbage.ts';
import { DATABASE_FILE, Workspace } from './workspace.ts';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const newPath = () => join(temporaryFolder(), 'new folder');
const fingerprint = (dir) =>
  listFiles(dir).map((name) => [
    name,
    createHash('sha256')
      .update(readFileSync(join(dir, name)))
      .digest('hex'),
  ]);

function pngOf(...chunks) {
  const framed = chunks.map((data) =>
    Buffer.concat([
      Buffer.of(0, 0, data.length >> 8, data.length),
      Buffer.from('IDAT'),
      data,
      Buffer.alloc(4),
    ]),
  );
  return Buffer.concat([SIGNATURE, ...framed]);
}

async function filled() {
  const workspace = temporaryWorkspace();
  await fillWorkspace(workspace);
  return workspace;
}

describe('packed blobs', () => {
  test('any bytes come back as they were, under their own hash', () => {
    const { blobs } = temporaryWorkspace();
    const bytes = fc.uint8Array({ maxLength: 60 }).map((array) => Buffer.from(array));
    const pngs = fc.array(bytes, { maxLength: 300, size: 'max' }).map((chunks) => pngOf(...chunks));
    const spoilt = fc
      .tuple(pngs, fc.nat(), bytes)
      .map(([png, at, tail]) => Buffer.concat([png.subarray(0, at % png.length), tail]));
    const property = fc.property(fc.oneof(bytes, pngs, spoilt), (content) => {
      const hash = blobs.pack(content);
      expect(hash).toBe(createHash('sha256').update(content).digest('hex'));
      expect(blobs.get(hash).equals(content)).toBe(true);
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  test('screens store the strips that they share once', () => {
    const workspace = temporaryWorkspace();
    const strip = (name) => Buffer.from(createHash('shake256', { outputLength: 1500 }).update(name).digest());
    const shared = Array.from({ length: 49 }, (_, index) => strip(`row ${index}`));
    const size = () => (workspace.flush(), statSync(join(workspace.dir, DATABASE_FILE)).size);
    const empty = size();
    for (let step = 0; step < 50; step++) workspace.blobs.pack(pngOf(...shared, strip(`step ${step}`)));
    expect(size() - empty).toBeLessThan((50 * 50 * 1500) / 10);
  });
});

describe('backup and restore', () => {
  test('a workspace in use comes back whole, with its sample and without its token', async () => {
    const workspace = await filled();
    using sample = Workspace.open(join(workspace.dir, 'sample'));
    await fillWorkspace(sample);
    writeFileSync(join(workspace.dir, 'engine.json'), 'secret');
    using _lock = tryLock(workspace.dir);
    const [backup, copy] = [newPath(), newPath()];
    expect(await runCli(workspace.dir, 'backup', backup)).toMatchObject({ status: 0, json: { dir: backup } });
    expect(await runCli(copy, 'restore', backup)).toMatchObject({ status: 0, json: { dir: copy } });

    expect(listFiles(backup)).not.toContain('engine.json');
    expect([backup, copy].map((dir) => statSync(dir).mode & 0o777)).toEqual([0o700, 0o700]);
    using restored = Workspace.open(copy);
    using restoredSample = Workspace.open(join(copy, 'sample'));
    expect([contentsOf(restored), contentsOf(restoredSample)]).toEqual([
      contentsOf(workspace),
      contentsOf(sample),
    ]);
    expect(restored.tasks.list({ search: 'Orchard' }).items).toHaveLength(1);
    expect(() => Workspace.open(backup)).toThrow('is a backup');
  });

  test.each([
    ['is damaged', (backup) => writeFileSync(join(backup, `${DATABASE_FILE}.backup`), 'x', { flag: 'r+' })],
    ['has lost its blobs/', (backup) => rmSync(join(backup, 'blobs'), { recursive: true })],
    ['is not a backup', (backup) => rmSync(join(backup, 'backup.json'))],
    ['newer Proofdesk', (backup) => writeFileSync(join(backup, 'backup.json'), '{"format": 2}')],
    [
      '../outside',
      (backup) => {
        const manifest = JSON.parse(readFileSync(join(backup, 'backup.json'), 'utf8'));
        manifest.files['../outside'] = '';
        writeFileSync(join(backup, 'backup.json'), JSON.stringify(manifest));
      },
    ],
  ])('a backup that cannot be trusted restores nothing: %s', async (message, spoil) => {
    const [backup, parent] = [newPath(), temporaryFolder()];
    await backUp((await filled()).dir, backup);
    spoil(backup);
    await expect(restore(backup, join(parent, 'copy'))).rejects.toThrow(message);
    expect(readdirSync(parent)).toEqual([]);
  });

  test('nothing is overwritten, and a backup lies outside its workspace', async () => {
    const [{ dir }, backup] = [await filled(), newPath()];
    await backUp(dir, backup);
    await expect(backUp(dir, backup)).rejects.toThrow('not empty');
    await expect(restore(backup, dir)).rejects.toThrow('never overwrites');
    await expect(backUp(dir, join(dir, 'blobs', 'copy'))).rejects.toThrow('outside');
    await expect(backUp(newPath(), newPath())).rejects.toThrow('no workspace');
  });
});

describe('gc', () => {
  test('removes only what nothing names, however indirectly', async () => {
    const workspace = await filled();
    const { blobs, dir } = workspace;
    const [shared, own] = [Buffer.from('shared strip'), Buffer.from('own strip')];
    const shown = blobs.pack(pngOf(shared));
    const context = blobs.pack(JSON.stringify({ messages: [{ screen: shown }] }));
    const before = contentsOf(workspace);
    const steps = [{ ...episodeRecord().steps[0], context }];
    const unused = [blobs.pack(pngOf(shared, own)), blobs.pack('[1]'), blobs.put('old weights')];
    const partial = `${blobs.pathOf(unused[2])}.0a-1b.partial`;
    for (const path of [partial, join(dir, 'blobs', 'notes.txt')]) writeFileSync(path, 'half');
    workspace.jobs.addItem(workspace.jobs.create({ kind: 'regrade' }).id, steps);

    expect(collectGarbage(dir, { dryRun: true }).removed).toBe(4);
    expect(unused.map((hash) => blobs.has(hash))).toEqual([true, true, true]);
    expect(await runCli(dir, 'gc')).toMatchObject({ status: 0, json: { removed: 4, images: [] } });
    expect([...unused.map((hash) => blobs.has(hash)), existsSync(partial)]).toEqual([
      false,
      false,
      false,
      false,
    ]);
    expect(contentsOf(workspace)).toEqual(before);
    expect(blobs.get(shown)).toEqual(pngOf(shared));
    expect(existsSync(join(dir, 'blobs', 'notes.txt'))).toBe(true);
    expect(readFileSync(join(dir, DATABASE_FILE)).includes(own)).toBe(false);
  });

  test('is refused while an engine runs', async () => {
    const { dir } = await filled();
    using _lock = tryLock(dir);
    expect(await runCli(dir, 'gc')).toMatchObject({
      status: 2,
      json: { error: expect.stringContaining('Stop it') },
    });
  });
});

test.each([['jobs'], ['gc'], ['backup', '/nowhere']])(
  '%s refuses a newer workspace, and leaves it untouched',
  async (...command) => {
    const dir = newPath();
    mkdirSync(dir);
    Workspace.open(dir).close();
    const db = new Database(join(dir, DATABASE_FILE));
    db.pragma('user_version = 999');
    db.close();
    const before = fingerprint(dir);
    expect(await runCli(dir, ...command)).toMatchObject({
      status: 2,
      json: { error: expect.stringContaining('newer Proofdesk') },
    });
    expect(fingerprint(dir)).toEqual(before);
  },
);
