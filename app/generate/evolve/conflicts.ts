import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SetupStep, Task } from '../../model/task.ts';
import { isWithin } from '../../verify/graph.ts';
import { stageOf } from './applications.ts';
import { quotedIn } from './clauses.ts';
import { allowedPaths, pathBelow } from './graph.ts';

type Placing = Extract<SetupStep, { do: 'write' | 'folder' }>;

/** Names that differ by case alone are as easily mistaken as equal ones. */
const fold = (text: string) => text.toLowerCase();

function placings({ setup }: Task): Placing[] {
  return setup.filter((step) => step.do === 'write' || step.do === 'folder');
}

/** The paths that a task's goal may change. Each covers what lies below it. */
function touched({ verifier }: Task): string[] {
  return allowedPaths(verifier).map((path) => path.replace(/\/\*\*$/, ''));
}

function settingsOf({ verifier: { nodes } }: Task): string[] {
  return nodes.flatMap((node) =>
    node.type === 'check' && node.check.kind === 'setting-equals'
      ? `${node.check.key} in ${pathBelow(node, nodes)} [${node.check.section}]`
      : [],
  );
}

/** The names by which an instruction refers to things, and that of the file which it is about. */
function namesOf(task: Task): string[] {
  const opened = placings(task).find((step) => step.do === 'write' && step.path === stageOf(task)?.path);
  return [...quotedIn(task.instruction), ...(opened ? [posix.basename(opened.path)] : [])];
}

/** Why two tasks cannot share a desktop and an instruction, or nothing if they can. */
export function conflictOf(a: Task, b: Task): string | undefined {
  if (!isDeepStrictEqual(a.freedoms.toSorted(), b.freedoms.toSorted()))
    return 'One leaves free what the other does not.';
  const setting = settingsOf(a).find((one) => settingsOf(b).includes(one));
  if (setting !== undefined) return `Both are about the setting ${setting}.`;
  return setupConflict(a, b) ?? intrusion(a, b) ?? intrusion(b, a) ?? ambiguity(a, b) ?? ambiguity(b, a);
}

function setupConflict(a: Task, b: Task): string | undefined {
  for (const one of placings(a)) {
    for (const other of placings(b)) {
      const [here, there] = [fold(one.path), fold(other.path)];
      const clash =
        here === there
          ? !isDeepStrictEqual(one, other)
          : (one.do === 'write' && isWithin(there, here)) || (other.do === 'write' && isWithin(here, there));
      if (clash) return `The setups put different things at ${one.path}.`;
    }
  }
  return undefined;
}

/** Whether one task's goal changes what the other sets up, changes or names. */
function intrusion(task: Task, other: Task): string | undefined {
  for (const path of touched(task)) {
    const overlaps = (theirs: string) => isWithin(fold(theirs), fold(path));
    if (touched(other).some(overlaps)) return `Both change ${path}.`;
    if (placings(other).some((step) => overlaps(step.path)))
      return `${task.id} changes ${path}, which ${other.id} sets up.`;
    // A clause such as "leave Archive alone" covers all that is in Archive.
    const parts = fold(path).split('/');
    const name = namesOf(other).find((one) => parts.includes(fold(one)) || isWithin(fold(path), fold(one)));
    if (name !== undefined) return `${task.id} changes ${path}, and ${other.id} names "${name}".`;
  }
  return undefined;
}

function ambiguity(task: Task, other: Task): string | undefined {
  const own = new Set(placings(task).map(({ path }) => path));
  const theirs = placings(other)
    .filter(({ path }) => !own.has(path))
    .map(({ path }) => posix.basename(path));
  const taken = new Set([...theirs, ...namesOf(other)].map(fold));
  const name = namesOf(task).find((one) => taken.has(fold(one)));
  return name === undefined ? undefined : `"${name}" would have a meaning in each of them.`;
}
