import { appendOnly } from './append-only.ts';

export const waivers = `
  CREATE TABLE waivers (
    seq INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    task_version INTEGER NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX waivers_by_task ON waivers (task, task_version);
  ${appendOnly('waivers')}
`;
