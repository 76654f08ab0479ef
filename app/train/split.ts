import { UserError } from '../model/errors.ts';
import { Random } from '../model/random.ts';
import type { Task } from '../model/task.ts';
import type { Split } from './run-state.ts';
import type { TrainSettings } from './settings.ts';

const HELD_OUT_SHARE = 0.3;

type Splittable = Pick<Task, 'id' | 'family' | 'instruction'> & { lineage: Pick<Task['lineage'], 'wording'> };

/** A held-out task that repeats a training instruction would measure memory. */
export function withNewInstructions<T extends Splittable>(tasks: readonly T[], trained: readonly T[]): T[] {
  const seen = new Set(trained.map(({ instruction }) => instruction));
  return tasks.filter(({ instruction }) => !seen.has(instruction));
}

/** Splits existing tasks by instance. Each family's plainest tasks are its demonstrations. */
export function splitTasks(tasks: readonly Splittable[], settings: TrainSettings): Split {
  const shuffled = new Random(`${settings.seed}:split`).shuffle(tasks);
  const unseen = shuffled.filter(({ family }) => family === settings.unseenFamily);
  const seen = shuffled.filter(({ family }) => family !== settings.unseenFamily);

  const demonstrations = [...Map.groupBy(seen, ({ family }) => family).values()].flatMap((family) =>
    family
      .toSorted(plainestFirst)
      // A small family keeps at least half of its tasks for GRPO and evaluation.
      .slice(0, Math.min(settings.demonstrationsPerFamily, Math.max(1, Math.floor(family.length / 2)))),
  );
  const rest = seen.filter((task) => !demonstrations.includes(task));
  const heldOutCount = settings.heldOutTasks ?? Math.ceil(HELD_OUT_SHARE * rest.length);
  const training = rest.slice(heldOutCount).slice(0, settings.trainingTasks ?? undefined);
  const heldOut = withNewInstructions(rest.slice(0, heldOutCount), [...demonstrations, ...training]);
  if (training.length === 0 || heldOut.length === 0) {
    throw new UserError(
      `${tasks.length} proven tasks are too few to split into demonstrations, training and held-out tasks. ` +
        'Make more with `proofdesk generate --count 100`, or run `proofdesk loop`.',
    );
  }
  const ids = (some: Splittable[]) => some.map(({ id }) => id);
  return {
    demonstrations: ids(demonstrations),
    training: ids(training),
    heldOut: ids(heldOut),
    unseen: ids(unseen.slice(0, settings.unseenTasks ?? undefined)),
  };
}

/** A wording joins its clauses' templates with `+`, and each family numbers its templates from the plainest. */
function plainestFirst(
  { lineage: { wording: a } }: Splittable,
  { lineage: { wording: b } }: Splittable,
): number {
  return a.split('+').length - b.split('+').length || a.localeCompare(b, 'en', { numeric: true });
}
