import { isDeepStrictEqual } from 'node:util';
import type { Verifier } from '../../model/verifier.ts';
import type { Moment } from './moments.ts';
import { differenceOf } from './same-state.ts';
import { goalsOf, type Standing, timelineOf } from './timeline.ts';

/** A moment at which an episode had just come nearer to its goal, with nothing spoilt. */
export interface Foothold {
  /** The index of the episode's next step. */
  step: number;
  /** Which solution it was following, and the index of that solution's next step. */
  solution: number;
  position: number;
  /** The verifier's conditions that it had met. */
  met: string[];
  /** Whether it could have stopped here and passed. */
  passes: boolean;
}

export interface Deviation extends Foothold {
  reason: string;
  /** Every foothold up to this one, from the start of the episode. */
  footholds: Foothold[];
}

/**
 * The earliest step at which an episode left its goal: the first after which it never came nearer again. A detour
 * that it came back from does not count. `solutions` are the episodes in which the task's solutions passed.
 */
export function firstDeviation(
  verifier: Verifier,
  episode: readonly Moment[],
  solutions: readonly (readonly Moment[])[],
): Deviation {
  const timeline = timelineOf(verifier, episode);
  const routes = (solutions.length > 0 ? solutions : [[]]).map((moments, solution) => {
    const footholds = follow(verifier, episode, timeline, moments, solution);
    return { ...(footholds.at(-1) ?? startOf(solution)), footholds };
  });
  const furthest = routes.reduce((best, route) => (route.step > best.step ? route : best));
  return { ...furthest, reason: explain(furthest, episode, timeline) };
}

function startOf(solution: number): Foothold {
  return { step: 0, solution, position: 0, met: [], passes: false };
}

function follow(
  verifier: Verifier,
  episode: readonly Moment[],
  timeline: readonly Standing[],
  route: readonly Moment[],
  solution: number,
): Foothold[] {
  const goals = goalsOf(timelineOf(verifier, route));
  const same = (a: Moment | undefined, b: Moment | undefined) =>
    a !== undefined && b !== undefined && differenceOf(verifier, a, b) === undefined;
  // Some steps leave no trace on the screen: Cut and Copy look alike, and so do most selections of text.
  const hidesState = route.map((moment, index) =>
    route.slice(0, index).some((earlier) => same(earlier, moment)),
  );
  const endsDamaged = timeline.at(-1)?.damage !== undefined;
  const types = (moment: Moment | undefined) => moment?.action?.type === 'type';
  let last = startOf(solution);
  const footholds = [last];
  let exact = true;

  /** How far along the route the step that led to `episode[step]` has come, if further than before. */
  function positionAt(step: number): number | undefined {
    const [before, after, { position }] = [episode[step - 1], episode[step], last];
    const copied = isDeepStrictEqual(before?.action, route[position]?.action);
    exact &&= copied;
    if (exact) return position + 1;
    const reached =
      copied && same(before, route[position]) && same(after, route[position + 1])
        ? position + 1
        : route.findIndex((moment, index) => index > position && !hidesState[index] && same(after, moment));
    if (reached < 0) return undefined;
    // Text that is entered in a sheet leaves the tree, so an equal screen does not show that the right text was typed.
    const typedAside = endsDamaged && episode.slice(last.step, step - 1).some(types);
    if (typedAside || route.slice(position, reached - 1).some(types)) return undefined;
    // Hidden state that was skipped, or that a detour may have changed, is in doubt until typing shows its effect.
    const doubtful = hidesState
      .slice(last.step === step - 1 ? position + 1 : position, reached)
      .includes(true);
    return doubtful && !types(before) ? undefined : reached;
  }

  for (const [step, { met, damage, passes }] of timeline.entries()) {
    const ending = ['stop', 'give-up'].includes(episode[step - 1]?.action?.type ?? 'stop');
    if (ending || last.passes) continue;
    let position = positionAt(step);
    if (damage !== undefined || !last.met.every((condition) => met.includes(condition))) continue;
    const isMet = ({ conditions }: (typeof goals)[number], by: string[]) =>
      conditions.every((condition) => by.includes(condition));
    // A goal that was met by a route of the policy's own counts too. Half of one, such as a file deleted in place of
    // being moved, does not.
    if (position === undefined && goals.some((goal) => isMet(goal, met) && !isMet(goal, last.met)))
      position = goals.find((goal) => !isMet(goal, met))?.from ?? route.length;
    if (position === undefined) continue;
    last = { step, solution, position, met, passes };
    footholds.push(last);
  }
  return footholds;
}

function explain({ step, met, passes }: Foothold, episode: readonly Moment[], timeline: readonly Standing[]) {
  const action = episode[step]?.action;
  const next = timeline[step + 1];
  if (!action) return 'It ran out of steps on the way.';
  if (action.type === 'give-up') return 'It gave up.';
  if (passes) return 'It had reached the goal, and went on.';
  if (action.type === 'stop') return 'It stopped before the goal was reached.';
  if (next?.damage !== undefined) return `It did damage. ${next.damage}`;
  if (next && !met.every((condition) => next.met.includes(condition))) return 'It undid a goal that was met.';
  return 'It left the solution, and came no nearer afterwards.';
}
