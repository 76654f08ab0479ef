import type { Episode } from '../../model/episode.ts';
import { replayAgent } from '../../policy/replay.ts';
import { runEpisode } from '../../rollout/episode.ts';
import type { Services } from '../../rollout/services.ts';
import type { Workspace } from '../../store/workspace.ts';

/**
 * Looks for faults that became rewards. An episode that was graded, though it was under way during a fault, must have
 * the outcome that its actions have on an undisturbed desktop.
 */
export async function falseRewards(
  workspace: Workspace,
  undisturbed: Services,
  { from, to }: { from: number; to: number },
): Promise<{ replayed: number; problems: string[] }> {
  const struck = workspace.episodes
    .list({ limit: 300 })
    .items.filter(({ purpose, status }) => purpose !== 'proof' && status !== 'invalid')
    .filter(
      ({ startedAt, durationMs }) =>
        Date.parse(startedAt) <= to && Date.parse(startedAt) + durationMs >= from,
    )
    // A full disk may leave many episodes unharmed. Failures are the likelier to be false.
    .sort((a, b) => (a.score ?? 0) - (b.score ?? 0))
    .slice(0, 8)
    .map(({ id }) => workspace.episodes.get(id));
  async function problemOf({ id, task: name, taskVersion, steps, outcome }: Episode): Promise<string[]> {
    const task = workspace.tasks.get(name, taskVersion);
    undisturbed.workspace.tasks.add(task);
    const plan = {
      task,
      agent: replayAgent(steps),
      policy: 'replay',
      recycle: true,
      signal: new AbortController().signal,
    };
    const again = await runEpisode(undisturbed, { ...plan, purpose: 'replay' });
    if (again.outcome.status === outcome.status) return [];
    const actions = JSON.stringify(steps.map(({ action }) => action));
    return [
      `Episode ${id} of ${name} is a ${outcome.status}, and its replay a ${again.outcome.status}: ${actions}`,
    ];
  }
  return { replayed: struck.length, problems: (await Promise.all(struck.map(problemOf))).flat() };
}

/** A group's reward must be its passes, and its invalid episodes must be counted as nothing else. */
export function miscountedGroups({ runs, episodes }: Workspace): string[] {
  const groups = runs.list().items.flatMap(({ id }) => runs.history.groups(id, { limit: 100 }).items);
  return groups.flatMap((group) => {
    const { items } = episodes.list({ group: group.id });
    const count = (status: string) => items.filter((episode) => episode.status === status).length;
    const isRight =
      group.reward === count('pass') && group.fail === count('fail') && group.invalid === count('invalid');
    return isRight ? [] : [`A group does not match its episodes: ${JSON.stringify(group)}`];
  });
}
