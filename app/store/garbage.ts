import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Blobs } from './blobs.ts';
import { openDatabase } from './database.ts';
import { PackedBlobs } from './packed-blobs.ts';
import { Sql } from './sql.ts';
import { DATABASE_FILE, requireWorkspace } from './workspace.ts';

const HASH = /(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g;
/** A larger file is weights or evidence, and names no blob. */
const MOST_SEARCHED_BYTES = 64 * 1024 * 1024;
const UNUSED_BLOBS = 'packed_blobs WHERE hash NOT IN (SELECT hash FROM named)';
const UNUSED_PIECES =
  'pieces WHERE id NOT IN (SELECT value FROM packed_blobs, json_each(packed_blobs.pieces))';

export interface GarbageReport {
  /** Blobs that nothing names, and files that were never finished. */
  removed: number;
  /** Their size as they were stored. */
  bytes: number;
}

/**
 * Removes what episodes that were cut off and transfers that failed have left behind. It removes no record. The caller
 * must hold the workspace's lock, since an episode's blobs are stored before the episode is.
 */
export function collectGarbage(dir: string, { dryRun = false } = {}): GarbageReport {
  requireWorkspace(dir);
  const db = openDatabase(join(dir, DATABASE_FILE));
  try {
    const sql = new Sql(db, () => {});
    db.exec('CREATE TEMP TABLE named (hash BLOB NOT NULL UNIQUE); BEGIN');
    markNamed(db.name, sql, new Blobs(join(dir, 'blobs'), new PackedBlobs(sql)));
    const isNamed = (name: string) => sql.count('named WHERE hash = unhex(?)', name) > 0;
    const files = [
      ...filesIn(join(dir, 'blobs')).filter(({ name }) => isBlobName(name) && !isNamed(name)),
      ...filesIn(join(dir, 'relay')),
    ].map(({ parentPath, name }) => join(parentPath, name));
    const sizes = [
      ...files.map((path) => statSync(path).size),
      ...deleted(sql, UNUSED_BLOBS, 'length(coalesce(brotli, pieces))'),
    ];
    const bytes = [...sizes, ...deleted(sql, UNUSED_PIECES, 'length(bytes)')].reduce((a, b) => a + b, 0);
    db.exec(dryRun ? 'ROLLBACK' : 'COMMIT');
    if (dryRun) return { removed: sizes.length, bytes };
    for (const path of files) rmSync(path);
    shrink(db);
    return { removed: sizes.length, bytes };
  } finally {
    db.close();
  }
}

/** Any hash in any text of any table counts, and any in a blob that counts. So no new kind of record can be missed. */
function markNamed(path: string, sql: Sql, blobs: Blobs): void {
  const mark = (text: string) => {
    for (const [hash] of text.matchAll(HASH)) sql.run('INSERT OR IGNORE INTO named VALUES (unhex(?))', hash);
  };
  // A connection cannot write while it reads.
  const reader = new Database(path, { readonly: true });
  try {
    const tables = sql.rows<{ name: string }>(
      `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT IN ('pieces', 'packed_blobs')`,
    );
    for (const { name } of tables)
      for (const row of reader.prepare<[], unknown[]>(`SELECT * FROM "${name}"`).raw().iterate())
        for (const value of row) if (typeof value === 'string') mark(value);
  } finally {
    reader.close();
  }
  const next = (row: number) =>
    sql.rows<{ hash: string }>('SELECT lower(hex(hash)) AS hash FROM named WHERE rowid = ?', row)[0]?.hash;
  for (let row = 1, hash; (hash = next(row)) !== undefined; row++) {
    const source = blobs.sourceOf(hash);
    const isSmallFile = typeof source === 'string' && statSync(source).size <= MOST_SEARCHED_BYTES;
    const bytes = isSmallFile ? readFileSync(source) : source;
    if (bytes instanceof Buffer && /^[[{]/.test(bytes.toString('latin1', 0, 1)))
      mark(bytes.toString('latin1'));
  }
}

/** A file of any other name was put there by someone else. */
function isBlobName(name: string): boolean {
  return /^[0-9a-f]{64}(\.[\w-]+\.partial)?$/.test(name);
}

function filesIn(dir: string) {
  if (!existsSync(dir)) return [];
  return readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
}

function deleted(sql: Sql, rows: string, size: string): number[] {
  return sql.rows<{ size: number }>(`DELETE FROM ${rows} RETURNING ${size} AS size`).map((row) => row.size);
}

/** It needs room for a second copy. Without that, the freed pages stay in the file and are used again. */
function shrink(db: Database.Database): void {
  if (db.pragma('freelist_count', { simple: true }) === 0) return;
  try {
    db.exec('VACUUM');
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code === 'SQLITE_FULL')) throw error;
  }
}
