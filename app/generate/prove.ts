import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { Finding, Proof } from '../model/proof.ts';
import type { Solution, Task } from '../model/task.ts';
import type { Services } from '../rollout/services.ts';
import { runTrials } from '../rollout/trials.ts';
import { lintVerifier } from '../verify/lint.ts';

const TRIAL_ATTEMPTS = 3;

/** The desktops failed, so nothing was learnt about the task and no proof was stored. */
export class TrialsLostError extends UserError {
  override name = 'TrialsLostError';
}

type Trials = Awaited<ReturnType<typeof runTrials>>;

function lossOf({ outcome }: Episode): string | undefined {
  const lost = outcome.status === 'invalid' && ['desktop-lost', 'timed-out'].includes(outcome.cause);
  return lost ? outcome.detail : undefined;
}

async function completeTrials(services: Services, task: Task, solution: Solution, signal: AbortSignal) {
  for (let attempt = 1; ; attempt++) {
    const trials = await runTrials(services, task, solution, signal);
    const loss = lossOf(trials.untouched) ?? lossOf(trials.solved);
    if (loss === undefined) return trials;
    if (attempt === TRIAL_ATTEMPTS) {
      throw new TrialsLostError(`The trials of ${task.id} lost their desktop ${attempt} times: ${loss}`);
    }
  }
}

/** Where a solution could not be carried out, its last note says why. */
function failureOf({ outcome, ending, steps }: Episode): string {
  if (outcome.status === 'invalid') return outcome.detail;
  const reasons = outcome.checks.filter((check) => !check.passed).map((check) => check.reason);
  const note = ending === 'gave-up' ? steps.at(-1)?.note : undefined;
  if (ending === 'out-of-steps') reasons.unshift('The solution has more steps than the task allows.');
  return [...(note ? [note] : []), ...reasons].join(' ');
}

function findingsOf({ untouched, solved }: Trials): Finding[] {
  for (const { id, outcome } of [untouched, solved]) {
    if (
      outcome.status === 'invalid' &&
      (outcome.cause === 'setup-failed' || outcome.cause === 'verifier-error')
    ) {
      return [{ kind: outcome.cause, detail: outcome.detail, episode: id }];
    }
  }
  const findings: Finding[] = [];
  // A score is 1 or 0, so an episode that does not pass has no credit either.
  if (untouched.outcome.status === 'pass') {
    findings.push({ kind: 'passes-untouched', detail: 'Doing nothing passes.', episode: untouched.id });
  }
  if (solved.outcome.status !== 'pass') {
    findings.push({ kind: 'solution-fails', detail: failureOf(solved), episode: solved.id });
  }
  return findings;
}

/** Tries a task on fresh desktops: doing nothing must score 0, and each solution must pass. Stores task and proof. */
export async function prove(services: Services, task: Task, signal: AbortSignal): Promise<Proof> {
  services.workspace.tasks.add(task);
  const findings = lintVerifier(task.verifier);
  // A malformed verifier grades nothing, so trials could only repeat its faults.
  const solutions = findings.length === 0 ? task.solutions : [];
  if (task.solutions.length === 0) {
    findings.push({
      kind: 'unattacked',
      detail: 'The task has no solution, so nothing shows that it can be passed.',
    });
  }

  const trials: Proof['trials'] = [];
  for (const solution of solutions) {
    const result = await completeTrials(services, task, solution, signal);
    trials.push(
      { kind: 'untouched', episode: result.untouched.id },
      { kind: 'solution', episode: result.solved.id },
    );
    for (const finding of findingsOf(result)) {
      const known = findings.some(({ kind, detail }) => kind === finding.kind && detail === finding.detail);
      if (!known) findings.push(finding);
    }
  }

  const proof: Proof = {
    task: task.id,
    taskVersion: task.version,
    image: services.pool.image,
    verdict: findings.length === 0 ? 'proven' : 'rejected',
    findings,
    trials,
    createdAt: new Date().toISOString(),
  };
  services.workspace.tasks.addProof(proof);
  return proof;
}
