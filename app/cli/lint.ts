import { lintTask } from '../generate/lint.ts';
import { lintOsworld } from '../interop/osworld/lint.ts';
import { readTaskFiles } from '../interop/task-files.ts';
import { count } from '../verify/verdict.ts';
import { type Invocation, print } from './invocation.ts';

/** It opens no workspace and starts no engine. */
export function lint(invocation: Invocation, target: string): void {
  const { tasks, problems, skipped } = readTaskFiles(target);
  const findings = tasks.flatMap((file) =>
    (file.format === 'osworld' ? lintOsworld(file.file) : lintTask(file.task)).map((finding) => ({
      task: file.id,
      path: file.path,
      ...finding,
    })),
  );
  const others = [
    ...(problems.length > 0 ? [` ${count(problems.length, 'file')} could not be read.`] : []),
    ...(skipped.length > 0 ? [` ${count(skipped.length, 'other JSON file')} held no task.`] : []),
  ];
  print(invocation, {
    json: { tasks: tasks.length, findings, problems, skipped },
    lines: [
      ...findings.map(({ path, kind, detail }) => `${path}: ${kind}: ${detail}`),
      ...problems.map(({ message }) => message),
      `${count(findings.length, 'finding')} in ${count(tasks.length, 'task')}.${others.join('')}`,
    ],
    negative: findings.length + problems.length > 0,
  });
}
