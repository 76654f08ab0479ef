import type { Task } from '../../model/task.ts';
import { filesOf } from './files.ts';
import { Groups } from './groups.ts';
import { type Kin, rootFinder } from './lineage.ts';

export type Side = 'training' | 'heldOut';
export type Divisible = Kin & Pick<Task, 'setup'>;

export interface DivideOptions {
  by: 'instance' | 'family';
  /** How many tasks to hold out. Whole groups move, so it is not always met. */
  heldOut: number;
  duplicates: Groups;
  find?: ((id: string) => Kin | undefined) | undefined;
  /** The ids of tasks that must train. */
  trained?: ReadonlySet<string> | undefined;
  /** A family that is held out besides the count, with all that descends from it. */
  unseenFamily?: string | null | undefined;
}

export interface LeftOut {
  task: string;
  why: 'parents' | 'shared-file' | 'near-duplicate';
  detail: string;
}

export interface Division<T> extends Record<Side | 'unseen', T[]> {
  /** Tasks that would bridge the sides. */
  leftOut: LeftOut[];
}

const UNSEEN = 'unseen family';

interface Item<T> {
  task: T;
  /** The families, or the groups of near duplicates, that it descends from. Each of these goes to one side whole. */
  units: string[];
  /** What it has that no task of the other side may have. */
  keys: string[];
}

/** Divides a pool so that nothing ties a held-out task to a trained one. Earlier tasks are held out first. */
export function divide<T extends Divisible>(tasks: readonly T[], options: DivideOptions): Division<T> {
  const { by, duplicates, unseenFamily, trained } = options;
  const rootsOf = rootFinder(tasks, options.find);
  const groupOf = (id: string) => `duplicate ${duplicates.leaderOf(id)}`;
  const unitOf = ({ id, family }: Kin) => {
    if (family === unseenFamily) return UNSEEN;
    return by === 'family' ? `family ${family}` : groupOf(id);
  };
  const items = tasks.map((task) => ({
    task,
    units: [...new Set([...rootsOf(task).map(unitOf), ...(task.family === unseenFamily ? [UNSEEN] : [])])],
    keys: [groupOf(task.id), ...(by === 'family' ? [`family ${task.family}`, ...filesOf(task)] : [])],
  }));
  const kept = new Set(items.flatMap(({ task, units }) => (trained?.has(task.id) ? units : [])));
  const held = chooseHeldOut(items, options.heldOut, kept).add(UNSEEN);

  const sides: Record<Side, Item<T>[]> = { training: [], heldOut: [] };
  const leftOut: LeftOut[] = [];
  for (const item of items) {
    const heldUnits = item.units.filter((unit) => held.has(unit)).length;
    if (heldUnits === 0) sides.training.push(item);
    else if (heldUnits === item.units.length) sides.heldOut.push(item);
    else
      leftOut.push({ task: item.task.id, why: 'parents', detail: 'It descends from tasks of both sides.' });
  }
  leftOut.push(...settleClaims(sides));
  const gone = new Set(leftOut.map(({ task }) => task));
  const remaining = (some: Item<T>[]) => some.flatMap(({ task }) => (gone.has(task.id) ? [] : [task]));
  return {
    training: remaining(sides.training),
    heldOut: remaining(sides.heldOut.filter(({ units }) => !units.includes(UNSEEN))),
    unseen: remaining(sides.heldOut.filter(({ units }) => units.includes(UNSEEN))),
    leftOut,
  };
}

/** Takes whole clusters of tied units while they fit, which loses no task, and cuts a cluster only if too few do. */
function chooseHeldOut(items: Item<unknown>[], wanted: number, kept: ReadonlySet<string>): Set<string> {
  const ties = new Groups();
  const sizes = new Map<string, number>();
  for (const { units, keys } of items) {
    const [unit] = units;
    if (unit === undefined || units.includes(UNSEEN)) continue;
    for (const other of [...units, ...keys]) ties.join(unit, other);
    for (const one of units) sizes.set(one, (sizes.get(one) ?? 0) + 1 / units.length);
  }
  const held = new Set<string>();
  let count = 0;
  const sizeOf = (units: string[]) => units.reduce((sum, unit) => sum + (sizes.get(unit) ?? 0), 0);
  function take(units: string[]): void {
    const size = sizeOf(units);
    const nearer = Math.abs(count + size - wanted) < Math.abs(count - wanted);
    const free = units.every((unit) => !kept.has(unit) && !held.has(unit));
    if (!nearer || !free || held.size + units.length === sizes.size) return;
    for (const unit of units) held.add(unit);
    count += size;
  }
  for (const cluster of Map.groupBy(sizes.keys(), (unit) => ties.leaderOf(unit)).values()) take(cluster);
  if (count < wanted / 2) for (const unit of sizes.keys()) take([unit]);
  if (held.size === 0 && sizes.size > 1 && wanted > 0) {
    const free = [...sizes.keys()].filter((unit) => !kept.has(unit));
    return new Set(free.sort((a, b) => sizeOf([a]) - sizeOf([b])).slice(0, 1));
  }
  return held;
}

/**
 * Gives each key that both sides have to one of them, and leaves out the other's tasks that have it. The sides win
 * keys in proportion to their size, and tasks with the fewest such keys go first, so that many are kept.
 */
function settleClaims(sides: Record<Side, Item<Divisible>[]>): LeftOut[] {
  const keysOf = (side: Side) => new Set(sides[side].flatMap(({ keys }) => keys));
  const contested = keysOf('training').intersection(keysOf('heldOut'));
  const claimant = (side: Side) => ({
    side,
    won: 0,
    size: sides[side].length,
    waiting: sides[side]
      .map(({ task, keys }) => ({ task: task.id, keys: keys.filter((key) => contested.has(key)) }))
      .sort((a, b) => a.keys.length - b.keys.length)
      .toReversed(),
  });
  const [training, heldOut] = [claimant('training'), claimant('heldOut')];
  const owners = new Map<string, { side: Side; task: string }>();
  const leftOut: LeftOut[] = [];
  for (;;) {
    const behind = heldOut.won * training.size < training.won * heldOut.size;
    const turn = training.waiting.length === 0 || (behind && heldOut.waiting.length > 0) ? heldOut : training;
    const claim = turn.waiting.pop();
    if (!claim) return leftOut;
    const { task, keys } = claim;
    const lost = keys.find((key) => (owners.get(key)?.side ?? turn.side) !== turn.side);
    if (lost !== undefined) {
      leftOut.push({ task, ...explain(lost, `${owners.get(lost)?.task}, on the other side`) });
      continue;
    }
    for (const key of keys.filter((one) => !owners.has(one))) {
      owners.set(key, { side: turn.side, task });
      turn.won += 1;
    }
  }
}

function explain(key: string, owner: string): Omit<LeftOut, 'task'> {
  if (key.startsWith('duplicate ')) return { why: 'near-duplicate', detail: `It nearly repeats ${owner}.` };
  if (key.startsWith('family '))
    return { why: 'parents', detail: `Its parents are not on the side of its ${key}.` };
  const what = key.startsWith('document ') ? `the ${key}` : "a file's contents";
  return { why: 'shared-file', detail: `It shares ${what} with ${owner}.` };
}
