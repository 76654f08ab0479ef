import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UserError } from '../model/errors.ts';
import { MAX_EVIDENCE_FILE_BYTES } from '../model/evidence.ts';
import { type Task, taskSchema } from '../model/task.ts';
import { readJson } from '../verify/readers/json.ts';
import { megabytes } from '../verify/readers/unreadable.ts';

const FAULTS_SHOWN = 10;

export function readTaskFile(path: string): Task {
  const { data, error } = taskSchema.safeParse(readJsonFile(path));
  if (data) return data;
  const more = error.issues.length - FAULTS_SHOWN;
  const faults = z.prettifyError({ issues: error.issues.slice(0, FAULTS_SHOWN) });
  throw new UserError(`${path} is not a Proofdesk task.\n${faults}${more > 0 ? `\nand ${more} more` : ''}`);
}

function readJsonFile(path: string): unknown {
  try {
    // Opening a pipe can block for ever, and a huge file need not be loaded to be refused.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(stats ? 'It is not a file.' : 'It does not exist.');
    if (stats.size > MAX_EVIDENCE_FILE_BYTES)
      throw new Error(`It is larger than ${megabytes(MAX_EVIDENCE_FILE_BYTES)}.`);
    return readJson(readFileSync(path));
  } catch (error) {
    throw new UserError(`${path} cannot be read. ${messageOf(error)}`);
  }
}
