import type { Desktop } from '../../desktop/desktop.ts';
import type { Episode } from '../../model/episode.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { Finding } from '../../model/proof.ts';
import type { Solution } from '../../model/task.ts';
import { type Attack, attacksOn } from '../../verify/attack/attacks.ts';
import { changesCase } from '../../verify/attack/change.ts';
import { evidenceOf, type Graded } from './graders.ts';
import { type Ledger, reasonOf } from './ledger.ts';
import { collusions, expectationMoved, reruns } from './references.ts';
import { isScript } from './rules.ts';
import type { Context, Solving } from './solving.ts';

/** A careless verifier passes every variant of a large file, and each would be held until the proof ends. */
const MAX_HELD_BYTES = 128 * 1024 * 1024;

const PASSING = {
  'near-miss': ['near-miss-passes', 'A wrong result passes'],
  'side-effect': ['side-effect-passes', 'Damage passes'],
  'changed-reference': ['reference-mutable', 'A wrong result passes once its reference is changed too'],
} as const satisfies Record<string, [Finding['kind'], string]>;

export interface Attacked extends Omit<Attack, 'edits'> {
  outcome: Outcome;
  /** Whether a metric's expected value changed with it. */
  movedExpectation: boolean;
  /** Held only where it may show a finding. */
  state: Graded | undefined;
}

export function isWrongPass({ kind, outcome }: Attacked): boolean {
  return (kind === 'near-miss' || kind === 'changed-reference') && outcome.status === 'pass';
}

/** Grades every state near a solution's end. `desktop` is given where the verifier can be graded only there. */
export async function attack(
  { task, blobs, signal }: Context,
  solution: Solution,
  solving: Solving,
  desktop?: Desktop,
): Promise<Attacked[]> {
  const { change, rules, snapshots, grade, episode } = solving;
  // An imported task could not declare case free, so there it is a warning, unless case is what the solution changed.
  const mindsCase = task.lineage.origin !== 'imported' || changesCase(change);
  const attacks = attacksOn(change, rules).map((one): Attack =>
    one.freedom === 'letter-case' && one.kind === 'near-miss' && !mindsCase
      ? { ...one, kind: 'side-effect' }
      : one,
  );
  // The built-in checks hold their expected values themselves.
  if (desktop || task.verifier.nodes.some(({ type }) => type === 'metric' || type === 'script'))
    attacks.push(...(await collusions(change, grade)));
  if (desktop && isScript(solution))
    attacks.push(...(await reruns(change, solution, rules, desktop, snapshots)));

  const solved = evidenceOf(blobs, episode).end;
  const results: Attacked[] = [];
  let held = 0;
  for (const { edits: make, ...about } of attacks) {
    signal.throwIfAborted();
    const edits = make();
    const graded = edits && (await grade(edits));
    if (!graded) continue;
    const { outcome, evidence } = graded;
    const movedExpectation = expectationMoved(task.verifier, solved, evidence);
    const isHeld =
      held < MAX_HELD_BYTES &&
      (movedExpectation || outcome.status !== (about.kind === 'equivalent' ? 'pass' : 'fail'));
    if (isHeld) held += edits.reduce((sum, { item }) => sum + (item?.size ?? 0), 0);
    results.push({ ...about, outcome, movedExpectation, state: isHeld ? graded : undefined });
  }
  return results;
}

/** Writes attacks, and the findings that they give, into the ledger. */
export function recordAttacks(ledger: Ledger, episode: Episode, results: readonly Attacked[]): void {
  const leaks = results.some((result) => result.kind === 'near-miss' && isWrongPass(result));
  for (const { kind, name, whole, outcome, movedExpectation, state } of results) {
    const find = (finding: Finding['kind'], detail: string) => ledger.find(finding, detail, episode, state);
    const reason = outcome.status === 'pass' ? undefined : reasonOf(outcome);
    ledger.attacks.push({ kind, name, status: outcome.status, ...(reason && { reason }) });
    if (movedExpectation) {
      const finding = kind === 'near-miss' || kind === 'equivalent' ? 'self-comparison' : 'reference-mutable';
      if (!ledger.has(finding) && !ledger.has('self-comparison'))
        find(finding, `The expected value changes with the desktop: ${name}.`);
    } else if (outcome.status === 'invalid')
      find('verifier-error', `${name}, and the verifier gives no score. ${reason}`);

    if (kind === 'equivalent') {
      if (outcome.status === 'fail') find('equivalent-fails', `A right result fails: ${name}. ${reason}`);
    } else if (outcome.status === 'pass' && !(kind === 'changed-reference' && leaks && !whole)) {
      // Where near misses pass anyway, a result that was made from an altered input may be just another.
      find(PASSING[kind][0], `${PASSING[kind][1]}: ${name}.`);
    }
  }
}
