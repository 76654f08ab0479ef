import { appendOnly } from './append-only.ts';

export const gradings = `
  CREATE TABLE gradings (
    seq INTEGER PRIMARY KEY,
    episode TEXT NOT NULL REFERENCES episodes (id),
    task_version INTEGER NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX gradings_by_episode ON gradings (episode);
  ${appendOnly('gradings')}
`;
