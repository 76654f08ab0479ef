import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { episodeRecord, proofRecord, taskRecord, temporaryFolder } from '../../testing/records.ts';
import { DATABASE_FILE, Workspace } from '../workspace.ts';
import { migrations } from './index.ts';

test('a workspace of the first format opens whole, with the tables of the newest', () => {
  const dir = temporaryFolder();
  const db = new Database(join(dir, DATABASE_FILE));
  db.exec(`${migrations[0]}; PRAGMA application_id = ${0x50726644}; PRAGMA user_version = 1`);
  const insert = (table: string, values: string, record: object) =>
    db.prepare(`INSERT INTO ${table} VALUES (1, ${values}, ?)`).run(JSON.stringify(record));
  insert('tasks', `'orchard', 1, 'files', 'make-folder', 'easy', '', '', ''`, taskRecord());
  insert('proofs', `'orchard', 1, 'image-a', 'proven'`, proofRecord());
  db.exec(`INSERT INTO episodes VALUES
    (1, 'episode-1', 'orchard', 1, 'checkpoint-1', 'rollout', NULL, NULL, '', 3, 1, 'stopped', 'pass', 1, NULL)`);
  db.prepare('INSERT INTO episode_bodies VALUES (1, ?)').run(JSON.stringify(episodeRecord()));
  db.close();

  using workspace = Workspace.open(dir);
  expect(workspace.tasks.proven('image-a')).toEqual([taskRecord()]);
  expect(workspace.episodes.get('episode-1')).toEqual(episodeRecord());
  expect(workspace.episodes.list().items).toMatchObject([{ id: 'episode-1', status: 'pass' }]);
  expect([workspace.tasks.waivers('orchard', 1).size, workspace.candidates.list({}).items]).toEqual([0, []]);
});
