import type { SetupStep, Task } from '../model/task.ts';

/** A setup step with the size of a written file in place of its contents. */
export type SetupStepView =
  Exclude<SetupStep, { do: 'write' }> | { do: 'write'; path: string; bytes: number };
export type TaskView = Omit<Task, 'setup'> & { setup: SetupStepView[] };

export function viewOf(task: Task): TaskView {
  return {
    ...task,
    setup: task.setup.map((step) =>
      step.do === 'write'
        ? { do: 'write', path: step.path, bytes: Buffer.byteLength(step.base64, 'base64') }
        : step,
    ),
  };
}
