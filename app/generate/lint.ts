import type { Finding } from '../model/proof.ts';
import type { Task } from '../model/task.ts';
import { isGuarded, lintVerifier } from '../verify/lint.ts';

/** The findings that need no desktop. */
export function lintTask(task: Task): Finding[] {
  const findings = lintVerifier(task.verifier);
  if (findings.length === 0 && !isGuarded(task.verifier)) {
    findings.push({
      kind: 'side-effect-passes',
      detail: 'The root can pass without a folder guard, so damage to other files would go unseen.',
    });
  }
  if (task.solutions.length === 0) {
    findings.push({
      kind: 'unattacked',
      detail: 'The task has no solution, so nothing shows that it can be passed.',
    });
  }
  return findings;
}
