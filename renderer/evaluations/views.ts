import type { ApiInputs, ApiOutputs } from '../../app/server/router.ts';
import { countOf } from '../shared/format.ts';
import { addressOf, oneOf } from '../shared/useAddressState.ts';
import { keysOf } from '../tasks/words.ts';

export type View = ApiOutputs['evaluations']['get'];
export type Figures = Pick<View, 'withheld' | 'scores' | 'comparison'>;
export type Score = View['scores'][number];
export type Selection = Pick<ApiInputs['evaluations']['episodes'], 'side' | 'application'> & {
  which: NonNullable<ApiInputs['evaluations']['episodes']['which']>;
};

export const SELECTIONS: Record<Selection['which'], string> = {
  graded: 'Graded episodes',
  invalid: 'Invalid episodes',
  stopped: 'Said it was done',
  'gave-up': 'Gave up',
  'out-of-steps': 'Ran out of steps',
  wrecked: 'Broke its desktop',
  'parse-errors': 'Had a parse error',
  'left-out': 'Left out',
  won: 'Tasks that A won',
  lost: 'Tasks that A lost',
  tied: 'Tied tasks',
};

export function selectionIn(params: URLSearchParams): Selection | undefined {
  const which = oneOf(keysOf(SELECTIONS), params.get('which'));
  const side = oneOf(['0', '1'], params.get('side'));
  return which && { which, side: side && Number(side), application: params.get('application') ?? undefined };
}

/** The address of the episodes behind a number. */
export function episodesAt({ job }: View, selection: Selection): string {
  return addressOf(`/evaluations/${job.id}`, selection);
}

export function letterOf(side: number): string {
  return side === 0 ? 'A' : 'B';
}

export function titleOf({ name, place }: View['contestants'][number]): string {
  if (!place) return name;
  return `${place.run}, ${place.step === 0 ? 'before GRPO' : `update ${place.step}`}`;
}

export function describeTasks({ request: { heldOut, apps, chosen, repeat }, tasks }: View): string {
  const kind = heldOut === undefined ? (chosen === undefined ? 'proven' : 'chosen') : 'held-out';
  return [
    tasks === null ? `The ${kind} tasks` : countOf(tasks, `${kind} task`),
    apps && ` of ${apps.join(', ')}`,
    repeat > 1 ? `, ${repeat} times each` : '',
  ].join('');
}

export function points(difference: number): string {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return (100 * difference).toLocaleString(undefined, { signDisplay: 'exceptZero', ...digits });
}

export function pointsRange({ low, high }: { low: number; high: number }): string {
  return `${points(low)} to ${points(high)}`;
}

export function formatP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}
