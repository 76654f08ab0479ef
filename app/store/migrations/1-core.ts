import { appendOnly } from './append-only.ts';

export const core = `
  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    version INTEGER NOT NULL,
    pack TEXT NOT NULL,
    family TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    created_at TEXT NOT NULL,
    instruction TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (id, version)
  ) STRICT;
  CREATE INDEX tasks_by_fingerprint ON tasks (fingerprint);
  ${appendOnly('tasks')}

  CREATE TABLE proofs (
    seq INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    task_version INTEGER NOT NULL,
    image TEXT NOT NULL,
    verdict TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX proofs_by_task ON proofs (task, task_version);

  CREATE TABLE episodes (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    task TEXT NOT NULL,
    task_version INTEGER NOT NULL,
    policy TEXT NOT NULL,
    purpose TEXT NOT NULL,
    run TEXT,
    group_id TEXT,
    started_at TEXT NOT NULL,
    duration_ms REAL NOT NULL,
    steps INTEGER NOT NULL,
    ending TEXT NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    screen TEXT
  ) STRICT;
  CREATE INDEX episodes_by_task ON episodes (task);
  CREATE INDEX episodes_by_run ON episodes (run);
  CREATE INDEX episodes_by_group ON episodes (group_id);
  CREATE INDEX episodes_by_purpose ON episodes (purpose);
  CREATE TABLE episode_bodies (seq INTEGER PRIMARY KEY REFERENCES episodes, body TEXT NOT NULL) STRICT;

  CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    episode TEXT NOT NULL REFERENCES episodes (id),
    reviewer TEXT NOT NULL,
    reviewer_kind TEXT NOT NULL CHECK (reviewer_kind IN ('person', 'model')),
    verdict TEXT NOT NULL CHECK (verdict IN ('pass', 'fail')),
    saw_verdict INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    note TEXT
  ) STRICT;
  CREATE INDEX labels_by_episode ON labels (episode);
  ${appendOnly('labels')}

  CREATE TABLE disclosures (
    episode TEXT NOT NULL REFERENCES episodes (id),
    reviewer TEXT NOT NULL,
    reviewer_kind TEXT NOT NULL,
    how TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (episode, reviewer, reviewer_kind)
  ) STRICT, WITHOUT ROWID;
  ${appendOnly('disclosures')}

  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    settings TEXT NOT NULL,
    state TEXT NOT NULL
  ) STRICT;
  CREATE TABLE metrics (
    run TEXT NOT NULL REFERENCES runs (id),
    step INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, step)
  ) STRICT;
  CREATE TABLE evaluations (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id),
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX evaluations_by_run ON evaluations (run);
  CREATE TABLE checkpoints (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL REFERENCES runs (id),
    step INTEGER NOT NULL,
    kind TEXT NOT NULL,
    created_at TEXT NOT NULL,
    files TEXT NOT NULL,
    state TEXT NOT NULL
  ) STRICT;
  CREATE INDEX checkpoints_by_run ON checkpoints (run);

  CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE TABLE job_items (job TEXT NOT NULL REFERENCES jobs (id), body TEXT NOT NULL) STRICT;
  CREATE INDEX job_items_by_job ON job_items (job);
  CREATE TABLE job_results (job TEXT PRIMARY KEY REFERENCES jobs (id), body TEXT NOT NULL) STRICT;
  `;
