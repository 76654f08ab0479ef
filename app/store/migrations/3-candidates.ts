import { appendOnly } from './append-only.ts';

export const candidates = `
  CREATE TABLE candidates (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    job TEXT NOT NULL,
    status TEXT NOT NULL,
    stage TEXT NOT NULL,
    task TEXT,
    body TEXT NOT NULL,
    work TEXT
  ) STRICT;
  CREATE INDEX candidates_by_job ON candidates (job);
  CREATE INDEX candidates_by_task ON candidates (task);

  CREATE TABLE model_calls (
    seq INTEGER PRIMARY KEY,
    candidate TEXT NOT NULL REFERENCES candidates (id),
    role TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL,
    ms INTEGER NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX model_calls_by_candidate ON model_calls (candidate);
  ${appendOnly('model_calls')}
`;
