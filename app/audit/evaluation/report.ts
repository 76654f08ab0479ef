import { sum } from '../agreement/statistics.ts';
import type { Entry } from './record.ts';
import { differenceOf, shareOf, successOf, type Trials } from './statistics.ts';

export const SELECTIONS = {
  graded: isGraded,
  invalid: (entry) => !entry.leftOut && entry.status === 'invalid',
  stopped: (entry) => isGraded(entry) && entry.ending === 'stopped',
  'gave-up': (entry) => isGraded(entry) && entry.ending === 'gave-up',
  'out-of-steps': (entry) => isGraded(entry) && entry.ending === 'out-of-steps',
  wrecked: (entry) => isGraded(entry) && entry.ending === 'wrecked',
  'parse-errors': (entry) => isGraded(entry) && entry.parseErrors > 0,
  'left-out': (entry) => entry.leftOut !== null,
} satisfies Record<string, (entry: Entry) => boolean>;

export type Score = ReturnType<typeof scoreOf>;
export type Comparison = ReturnType<typeof comparisonOf>;
export type Figures = ReturnType<typeof figuresOf>;

function isGraded({ leftOut, status }: Entry): boolean {
  return !leftOut && status !== 'invalid';
}

export function applicationOf({ pack }: Entry): string {
  return pack ?? 'unknown';
}

/** The figures of all the tasks, and of each application's. */
export function reportOf(entries: readonly Entry[], sides: number) {
  const applications = [...Map.groupBy(entries, applicationOf)]
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(([name, own]) => ({ name, ...figuresOf(own, sides) }));
  return { ...figuresOf(entries, sides), applications };
}

function figuresOf(entries: readonly Entry[], sides: number) {
  const bySide = Array.from({ length: sides }, (_, side) => entries.filter((entry) => entry.side === side));
  const [first = [], second] = bySide;
  return { scores: bySide.map(scoreOf), comparison: second ? comparisonOf(first, second) : null };
}

function trialsOf(entries: readonly Entry[]): Map<string, Trials> {
  const byTask = Map.groupBy(entries.filter(isGraded), ({ task }) => task);
  return new Map(
    byTask
      .entries()
      .map(([task, own]) => [
        task,
        { passed: own.filter(({ status }) => status === 'pass').length, played: own.length },
      ]),
  );
}

function scoreOf(entries: readonly Entry[]) {
  const count = (selection: keyof typeof SELECTIONS) => entries.filter(SELECTIONS[selection]).length;
  const tasks = [...trialsOf(entries).values()];
  const success = successOf(tasks);
  const graded = entries.filter(isGraded);
  return {
    rate: success?.rate ?? null,
    interval: success?.interval ?? null,
    /** Those with a graded episode. */
    tasks: tasks.length,
    graded: graded.length,
    passed: sum(tasks.map(({ passed }) => passed)),
    invalid: count('invalid'),
    leftOut: count('left-out'),
    endings: {
      stopped: count('stopped'),
      gaveUp: count('gave-up'),
      outOfSteps: count('out-of-steps'),
      wrecked: count('wrecked'),
    },
    steps: sum(graded.map(({ steps }) => steps)),
    parseErrors: { episodes: count('parse-errors'), steps: sum(graded.map((entry) => entry.parseErrors)) },
  };
}

function comparisonOf(first: readonly Entry[], second: readonly Entry[]) {
  const [ours, theirs] = [trialsOf(first), trialsOf(second)];
  const pairs = [...ours].flatMap(([task, trials]) => {
    const other = theirs.get(task);
    return other ? { task, change: shareOf(trials) - shareOf(other) } : [];
  });
  const test = differenceOf(pairs.map(({ change }) => change));
  const where = (sign: number) =>
    pairs.filter(({ change }) => Math.sign(change) === sign).map(({ task }) => task);
  return {
    /** Those with a graded episode of both policies. */
    tasks: pairs.length,
    difference: test?.difference ?? null,
    interval: test?.interval ?? null,
    p: test?.p ?? null,
    won: where(1),
    lost: where(-1),
    tied: where(0),
  };
}
