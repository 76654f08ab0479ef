import { join } from 'node:path';
import Database from 'better-sqlite3';
import { messageOf, UserError } from '../model/errors.ts';

/**
 * Takes the workspace for this process, unless another engine has it. The lock is SQLite's lock on an empty file,
 * so the operating system drops it however the process ends, and no process id has to be trusted.
 */
export function tryLock(dir: string): Disposable | undefined {
  let db: Database.Database | undefined;
  try {
    const held = (db = new Database(join(dir, 'engine.lock'), { timeout: 0 }));
    held.pragma('journal_mode = MEMORY');
    held.exec('BEGIN EXCLUSIVE');
    return { [Symbol.dispose]: () => void held.close() };
  } catch (error) {
    db?.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw new UserError(`The workspace ${dir} cannot be locked: ${messageOf(error)}.`);
  }
}
