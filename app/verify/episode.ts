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
  if (ending === 'wrecked') return failure('The agent broke its desktop.', 'a working desktop', ending);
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

/**
 * For a verifier that is proven, and so has graded the solution and its near misses. If it crashes on what the agent left
 * and not on the start, the result is to blame, and fails. Otherwise a malformed result would be a way out of a failure.
 */
export function gradeTrusting(...[task, { start, end }, ending]: Parameters<typeof gradeEpisode>): Outcome {
  const outcome = gradeEpisode(task, { start, end }, ending);
  if (outcome.status !== 'invalid') return outcome;
  const unseen = Object.keys(end).map((key) => [key, { kind: 'absent', why: 'unreadable' }] as const);
  const untouched = grade(task.verifier, { start, end: { ...Object.fromEntries(unseen), ...start } });
  if (untouched.status === 'invalid') return outcome;
  return failure(
    `The verifier cannot grade what the agent left. ${outcome.detail}`,
    'a well-formed result',
    ending,
  );
}

function failure(reason: string, expected: string, found: string): Outcome {
  return { status: 'fail', score: 0, checks: [{ node: 'ending', passed: false, reason, expected, found }] };
}
