import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type Database from 'better-sqlite3';
import { messageOf, UserError } from '../model/errors.ts';
import { Blobs } from './blobs.ts';
import { Candidates } from './candidates.ts';
import { openDatabase, refuseUnlessOurs } from './database.ts';
import { Episodes } from './episodes.ts';
import { Jobs } from './jobs.ts';
import { Labels } from './labels.ts';
import { Overview } from './overview.ts';
import { PackedBlobs } from './packed-blobs.ts';
import { Quarantines } from './quarantines.ts';
import { Queues } from './queues.ts';
import { Ratings } from './ratings.ts';
import { Regressions } from './regressions.ts';
import { Reviewers } from './reviewers.ts';
import { Runs } from './runs.ts';
import { Sql, type Topic } from './sql.ts';
import { Suspects } from './suspects.ts';
import { Tasks } from './tasks.ts';
import { TensorBoard } from './tensorboard.ts';
import { Transfer } from './transfer.ts';

export const DATABASE_FILE = 'proofdesk.sqlite';
export const BACKUP_MANIFEST = 'backup.json';

/** Writes nothing, and so comes before anything that does. */
function refuseForeignWorkspace(dir: string): void {
  if (existsSync(join(dir, DATABASE_FILE))) refuseUnlessOurs(join(dir, DATABASE_FILE));
  else if (existsSync(join(dir, BACKUP_MANIFEST)))
    throw new UserError(`${dir} is a backup. Make a workspace of it with "proofdesk restore".`);
}

export function requireWorkspace(dir: string): void {
  refuseForeignWorkspace(dir);
  if (!existsSync(join(dir, DATABASE_FILE))) throw new UserError(`There is no workspace at ${dir}.`);
}

/** Makes the folder if need be, for its owner alone: it holds copies of the user's documents. */
export function makeWorkspaceFolder(dir: string): void {
  refuseForeignWorkspace(dir);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw new UserError(
      `${dir} cannot be used as a workspace folder: ${isFile ? 'it is a file.' : messageOf(error)}`,
    );
  }
}

/** A folder with one SQLite file and content-addressed blobs. */
export class Workspace implements Disposable {
  readonly dir: string;
  readonly blobs: Blobs;
  readonly tasks: Tasks;
  readonly candidates: Candidates;
  readonly episodes: Episodes;
  readonly labels: Labels;
  readonly queues: Queues;
  readonly reviewers: Reviewers;
  readonly suspects: Suspects;
  readonly quarantines: Quarantines;
  readonly regressions: Regressions;
  readonly ratings: Ratings;
  readonly overview: Overview;
  readonly runs: Runs;
  readonly jobs: Jobs;
  readonly transfer: Transfer;
  readonly events = new EventEmitter<{ change: [Topic] }>();
  readonly #db: Database.Database;

  private constructor(dir: string) {
    this.dir = dir;
    this.#db = openDatabase(join(dir, DATABASE_FILE));
    const sql = new Sql(this.#db, (topic) => this.events.emit('change', topic));
    this.blobs = new Blobs(join(dir, 'blobs'), new PackedBlobs(sql));
    this.tasks = new Tasks(sql);
    this.candidates = new Candidates(sql);
    this.episodes = new Episodes(sql);
    this.labels = new Labels(sql);
    this.queues = new Queues(sql);
    this.reviewers = new Reviewers(sql);
    this.suspects = new Suspects(sql);
    this.quarantines = new Quarantines(sql);
    this.regressions = new Regressions(sql);
    this.ratings = new Ratings(sql);
    this.overview = new Overview(sql);
    this.runs = new Runs(sql, new TensorBoard(join(dir, 'runs')));
    this.jobs = new Jobs(sql);
    this.transfer = new Transfer(sql, this.#db.name, this);
  }

  static open(dir: string): Workspace {
    makeWorkspaceFolder(dir);
    return new Workspace(resolve(dir));
  }

  /** Moves the write-ahead log into the database file. */
  flush(): void {
    this.#db.pragma('wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.jobs.close();
    this.#db.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
