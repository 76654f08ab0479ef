import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UserError } from '../model/errors.ts';
import { type Task, taskSchema } from '../model/task.ts';
import { decodeText } from '../verify/readers/text.ts';
import { type Invocation, note } from './invocation.ts';
import { runJob } from './jobs.ts';

const MAX_TASK_FILE_MIB = 32;

export async function prove(invocation: Invocation, target: string): Promise<void> {
  const isFile = /[/\\]|\.json$/i.test(target) || statSync(target, { throwIfNoEntry: false })?.isFile();
  const task = isFile ? readTaskFile(target) : undefined;
  await runJob(invocation, async (api) => {
    const { yes } = invocation;
    if (!task) return api.jobs.start.mutate({ kind: 'prove', task: target, yes });
    const { id, version } = await api.tasks.add.mutate(task);
    if (version !== task.version)
      note(`The file differs from version ${task.version} of ${id}, so it is version ${version}.`);
    return api.jobs.start.mutate({ kind: 'prove', task: id, version, yes });
  });
}

function readTaskFile(path: string): Task {
  let json: unknown;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(stats ? 'it is not a file' : 'it does not exist');
    if (stats.size > MAX_TASK_FILE_MIB * 1024 ** 2)
      throw new Error(`it is larger than ${MAX_TASK_FILE_MIB} MiB`);
    json = JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    throw new UserError(`${path} cannot be read as JSON: ${messageOf(error)}`);
  }
  const { data, error } = taskSchema.safeParse(json);
  if (error)
    throw new UserError(
      `${path} is not a Proofdesk task.\n${z.prettifyError({ issues: error.issues.slice(0, 10) })}`,
    );
  return data;
}
