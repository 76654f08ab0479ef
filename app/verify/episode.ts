import type { Ending } from '../model/episode.ts';
import type { Evidence } from '../model/evidence.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import { grade } from './grade.ts';

/**
 * Grades an episode: its evidence, and how it ended. Giving up fails a task that can be done, however the desktop
 * looks. Otherwise a policy that always ended by giving up would be right on both kinds of task.
 */
export function gradeEpisode(
  { verifier, infeasible }: Pick<Task, 'verifier' | 'infeasible'>,
  evidence: { start: Evidence; end: Evidence },
  ending: Ending,
): Outcome {
  const outcome = grade(verifier, evidence);
  const gaveUp = ending === 'gave-up';
  if (outcome.status === 'invalid' || (infeasible === undefined && !gaveUp)) return outcome;
  const passed = gaveUp && infeasible !== undefined;
  const check = {
    node: 'ending',
    passed,
    reason:
      infeasible === undefined
        ? 'The agent gave up on a task that can be done.'
        : `The task cannot be done, and the agent ${gaveUp ? 'gave up' : 'did not give up'}. ${infeasible}`,
    expected: infeasible === undefined ? 'not gave-up' : 'gave-up',
    found: ending,
  };
  const checks = [...outcome.checks, check];
  return passed ? { ...outcome, checks } : { status: 'fail', score: 0, checks };
}
