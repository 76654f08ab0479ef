import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { blobHash } from '../../model/episode.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import { linesOf } from '../../model/streams.ts';
import type { Task } from '../../model/task.ts';
import { ROWS, TABLES, type TableRow } from '../../store/transfer-rows.ts';
import type { Workspace } from '../../store/workspace.ts';
import { megabytes } from '../../verify/readers/unreadable.ts';
import { readJsonFile } from '../task-files.ts';
import { blobName, BUNDLE_FORMAT, MANIFEST, manifestSchema, RECORDS } from './format.ts';

const BATCH = 200;
/** For one record, and for one blob. */
const MOST_BYTES = 256 * 2 ** 20;

const lineSchema = z.union([
  z.strictObject({ blob: blobHash }),
  z.strictObject({ table: z.enum(TABLES), row: z.unknown() }),
]);

export interface Counts {
  tasks: number;
  episodes: number;
  labels: number;
}

/** Checks the whole bundle before it stores any record. A task's versions count one each. */
export async function importBundle(workspace: Workspace, dir: string, signal?: AbortSignal) {
  const added: Counts = { tasks: 0, episodes: 0, labels: 0 };
  const present = { ...added };
  try {
    await check(workspace, dir, signal);
    const receive = workspace.transfer.receiver();
    const batch: TableRow[] = [];
    const store = (rows: TableRow[]) => {
      const isNew = receive(rows);
      for (const [index, { table }] of rows.entries())
        if (table === 'tasks' || table === 'episodes' || table === 'labels')
          (isNew[index] ? added : present)[table] += 1;
    };
    for await (const record of recordsOf(dir, signal))
      if ('table' in record && batch.push(record) === BATCH) store(batch.splice(0));
    store(batch);
    return { added, present };
  } catch (error) {
    signal?.throwIfAborted();
    throw new UserError(`The bundle ${dir} cannot be imported. ${messageOf(error)}`);
  }
}

async function check({ tasks, blobs }: Workspace, dir: string, signal?: AbortSignal): Promise<void> {
  const { json } = readJsonFile(join(dir, MANIFEST));
  const { format = 0 } = z.object({ format: z.int() }).safeParse(json).data ?? {};
  if (format > BUNDLE_FORMAT)
    throw new Error(`It was written by a newer Proofdesk (format ${format}). Update Proofdesk.`);
  const manifest = manifestSchema.safeParse(json).data;
  if (!manifest) throw new Error(`Its ${MANIFEST} is damaged.`);
  const digest = createHash('sha256');
  for await (const line of recordLines(dir, signal)) digest.update(`${line}\n`);
  if (digest.digest('hex') !== manifest.sha256)
    throw new Error(`Its ${RECORDS} is cut short or was changed.`);

  for await (const record of recordsOf(dir, signal)) {
    if ('blob' in record) {
      if (blobs.has(record.blob)) continue;
      const name = blobName(record.blob);
      const bytes = await readFile(await plainFile(dir, name, MOST_BYTES));
      if (createHash('sha256').update(bytes).digest('hex') !== record.blob)
        throw new Error(`Its ${name} is damaged.`);
      blobs.pack(bytes);
    } else if (record.table === 'tasks') {
      const task = JSON.parse(record.row.body) as Task;
      const ours = tasks.find(task.id, task.version);
      if (ours && !isDeepStrictEqual(ours, task))
        throw new Error(
          `This workspace has another version ${task.version} of the task ${task.id}. Import it into a new workspace.`,
        );
    }
  }
}

async function* recordsOf(dir: string, signal?: AbortSignal): AsyncGenerator<TableRow | { blob: string }> {
  let number = 0;
  for await (const text of recordLines(dir, signal)) {
    number += 1;
    try {
      const line = lineSchema.parse(JSON.parse(text));
      yield 'blob' in line
        ? line
        : ({ table: line.table, row: ROWS[line.table].parse(line.row) } as TableRow);
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new Error(`Line ${number} of its ${RECORDS} is no record. ${cause}`, { cause: error });
    }
  }
}

/** Git and editors may have added a byte order mark or carriage returns, and no record holds either. */
async function* recordLines(dir: string, signal?: AbortSignal): AsyncGenerator<string> {
  const stream = createReadStream(await plainFile(dir, RECORDS, Infinity), { encoding: 'utf8', signal });
  const complaint = `A line of its ${RECORDS} is longer than ${megabytes(MOST_BYTES)}.`;
  for await (const line of linesOf(stream, MOST_BYTES, complaint)) if (line.trim()) yield line.trim();
}

async function plainFile(dir: string, name: string, mostBytes: number): Promise<string> {
  const path = join(await realpath(dir), name);
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) throw new Error(`Its ${name} is missing.`);
  if (!stats.isFile() || (await realpath(path)) !== path) throw new Error(`Its ${name} is not a plain file.`);
  if (stats.size > mostBytes) throw new Error(`Its ${name} is larger than ${megabytes(mostBytes)}.`);
  return path;
}
