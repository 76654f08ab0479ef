import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { contentsOf, FROZEN_FOLDER } from '../../testing/frozen.ts';
import { episodeRecord, temporaryFolder } from '../../testing/records.ts';
import { collectGarbage } from '../garbage.ts';
import { DATABASE_FILE, Workspace } from '../workspace.ts';
import { migrations } from './index.ts';

function thaw(format: number): string {
  const dir = temporaryFolder();
  for (const [name, bytes] of Object.entries(
    unzipSync(readFileSync(join(FROZEN_FOLDER, `format-${format}.zip`))),
  )) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), bytes);
  }
  return dir;
}

function ask(dir: string, query: string): unknown[] {
  const db = new Database(join(dir, DATABASE_FILE));
  const rows = db.prepare(query).pluck().all();
  db.close();
  return rows;
}

/** No version ever wrote the others: their migrations came together with the next. */
const FORMATS = [1, 4, ...migrations.map((_, index) => index + 1).slice(8)];
const SCHEMA = 'SELECT sql FROM sqlite_schema ORDER BY name';

// A new format fails here until `node scripts/freeze-workspace.ts` has frozen it.
test.each(FORMATS)('a workspace that format %i wrote opens whole', (format) => {
  const dir = thaw(format);
  expect(ask(dir, 'PRAGMA user_version')).toEqual([format]);
  expect(collectGarbage(dir).removed).toBe(0);
  using workspace = Workspace.open(dir);
  expect(contentsOf(workspace)).toMatchObject(JSON.parse(readFileSync(join(dir, 'contents.json'), 'utf8')));
  workspace.episodes.add(episodeRecord());
  expect(workspace.episodes.list({ task: 'orchard' }).items).toHaveLength(3);
  expect(workspace.tasks.list({ search: 'Orchard' }).items).toMatchObject([{ id: 'orchard', version: 2 }]);

  using fresh = Workspace.open(temporaryFolder());
  expect(ask(dir, SCHEMA)).toEqual(ask(fresh.dir, SCHEMA));
  expect(ask(dir, 'PRAGMA integrity_check')).toEqual(['ok']);
});
