import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { messageOf, UserError } from '../model/errors.ts';
import { migrations } from './migrations/index.ts';

/** "PrfD" in the file's header. */
const APPLICATION_ID = 0x50726644;

export function openDatabase(path: string): Database.Database {
  if (existsSync(path)) refuseUnlessOurs(path);
  const db = new Database(path);
  try {
    // Strips of screens would leave a quarter of smaller pages empty. It changes only a new database.
    db.pragma('page_size = 16384');
    db.pragma('journal_mode = WAL');
    // In WAL mode this survives any crash of the process, and a power cut loses only the last writes.
    db.pragma('synchronous = NORMAL');
    db.pragma('foreign_keys = ON');
    // Without it, INSERT OR REPLACE would slip past the append-only triggers.
    db.pragma('recursive_triggers = ON');
    db.transaction(() => migrate(db)).immediate();
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function versionOf(db: Database.Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}

function migrate(db: Database.Database): void {
  const pending = migrations.slice(versionOf(db));
  if (pending.length === 0) return;
  for (const migration of pending) db.exec(migration);
  db.pragma(`application_id = ${APPLICATION_ID}`);
  db.pragma(`user_version = ${migrations.length}`);
}

export function refuseUnlessOurs(path: string): void {
  const { application, version, tables } = inspect(path);
  const blank = application === 0 && version === 0 && tables === 0;
  if (!blank && application !== APPLICATION_ID) {
    throw new UserError(`${path} is another program's database. Choose another workspace.`);
  }
  if (version > migrations.length) {
    throw new UserError(
      `${path} was written by a newer Proofdesk (format ${version}; this one reads up to ${migrations.length}). Update Proofdesk.`,
    );
  }
}

function inspect(path: string) {
  let db: Database.Database | undefined;
  try {
    // Closing a connection that may write would apply a log. One that only reads would leave an empty log behind.
    db = new Database(path, { readonly: existsSync(`${path}-wal`), fileMustExist: true });
    return {
      application: db.pragma('application_id', { simple: true }) as number,
      version: versionOf(db),
      tables: db.prepare('SELECT count(*) FROM sqlite_schema').pluck().get() as number,
    };
  } catch (error) {
    throw new UserError(`${path} cannot be read as a workspace: ${messageOf(error)}.`);
  } finally {
    db?.close();
  }
}
