import { statSync } from 'node:fs';
import { type Invocation, note } from './invocation.ts';
import { runJob } from './jobs.ts';
import { readTaskFile } from './task-file.ts';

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
