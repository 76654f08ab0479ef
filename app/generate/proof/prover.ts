import type { Episode } from '../../model/episode.ts';
import type { Finding } from '../../model/proof.ts';
import type { Solution } from '../../model/task.ts';
import type { Services } from '../../rollout/services.ts';
import { onStage, type Stage } from '../../rollout/trials.ts';
import { shortPath } from '../../verify/attack/attacks.ts';
import { partsOf } from '../../verify/attack/change.ts';
import { twinsOf } from '../../verify/attack/exposure.ts';
import { findNoise, isExposed, isShown } from './controls.ts';
import { evidenceOf, type Graded } from './graders.ts';
import { type Ledger, reasonOf } from './ledger.ts';
import { expectationMoved } from './references.ts';
import { gradesLive } from './rules.ts';
import { attack, type Attacked, type Context, solve, type Solving, wobbleOf } from './solving.ts';
import { scoreText } from './stability.ts';

const MOST_EXPOSURE_RUNS = 3;

const PASSING = {
  'near-miss': ['near-miss-passes', 'A wrong result passes'],
  'side-effect': ['side-effect-passes', 'Damage passes'],
  'changed-reference': ['reference-mutable', 'A wrong result passes once its reference is changed too'],
} as const satisfies Record<string, [Finding['kind'], string]>;

/** Runs the trials of one task, and writes what they show into a ledger. */
export class Prover {
  readonly #services: Services;
  readonly #context: Context;
  readonly #ledger: Ledger;
  /** The changes that have been attacked. Two routes to one result need only one round. */
  readonly #attacked = new Set<string>();

  constructor(services: Services, context: Context, ledger: Ledger) {
    this.#services = services;
    this.#context = context;
    this.#ledger = ledger;
  }

  async run(solutions: readonly Solution[]): Promise<void> {
    const live = gradesLive(this.#context.task);
    // Doing nothing leaves a desktop fresh for the first solution, unless grading itself may change it.
    if (live || solutions.length === 0) {
      const { episode, wobble } = await this.#onStage(async (stage) => {
        const idle = await solve(this.#context, stage, undefined);
        return { ...idle, wobble: await wobbleOf(this.#context, idle) };
      });
      this.#untouched(episode);
      this.#wobble(episode, wobble);
    }
    for (const [index, solution] of solutions.entries()) await this.#solution(solution, index === 0 && !live);
  }

  #onStage<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
    return onStage(this.#services, this.#context.task, this.#context.signal, work);
  }

  async #solution(solution: Solution, alsoUntouched: boolean): Promise<void> {
    const context = this.#context;
    const live = gradesLive(context.task);
    const changeOf = ({ change }: Solving) => JSON.stringify([...partsOf(change)]);
    const isDue = (solving: Solving) =>
      solving.episode.outcome.status === 'pass' &&
      !this.#ledger.has('unstable') &&
      !this.#attacked.has(changeOf(solving));

    const { untouched, solving, wobble, attacked } = await this.#onStage(async (stage) => {
      const idle = alsoUntouched ? await stage.play(undefined) : undefined;
      const solved = await solve(context, stage, solution);
      const unsteady = await wobbleOf(context, solved);
      const results =
        live && !unsteady && isDue(solved) ? await this.#attackLive(stage, solution, solved) : undefined;
      return { untouched: idle, solving: solved, wobble: unsteady, attacked: results };
    });
    if (untouched) this.#untouched(untouched);
    this.#solved('solution', solving.episode);
    this.#wobble(solving.episode, wobble);
    if (this.#attacked.has(changeOf(solving))) return;
    if (isDue(solving)) await this.#judge(solution, solving, attacked ?? (await attack(context, solving)));
    if (solving.episode.outcome.status === 'pass') this.#attacked.add(changeOf(solving));
    await this.#exposure(solution, solving);
  }

  async #attackLive(stage: Stage, solution: Solution, solving: Solving): Promise<Attacked[]> {
    const results = await attack(this.#context, solving, { stage, solution });
    const restored = await solving.grade([]);
    if (restored?.outcome.status === 'pass') return results;
    const detail =
      "The solution's files no longer pass once they are put back, so the near misses that failed show nothing.";
    this.#ledger.find('unattacked', detail, solving.episode, restored);
    return results;
  }

  #untouched(episode: Episode): void {
    const { outcome } = episode;
    this.#ledger.trial('untouched', episode);
    if (outcome.status === 'invalid') this.#crash(outcome.detail, episode);
    else if (outcome.status === 'pass')
      this.#ledger.find('passes-untouched', 'Doing nothing passes.', episode);
    else if (outcome.score > 0)
      this.#ledger.find('credit-untouched', `Doing nothing scores ${scoreText(outcome)}.`, episode);
  }

  #solved(kind: 'solution' | 'control', episode: Episode): void {
    const { outcome, ending, steps } = episode;
    this.#ledger.trial(kind, episode);
    if (outcome.status === 'invalid') return this.#crash(outcome.detail, episode);
    if (outcome.status === 'pass') return;
    // Where a solution could not be carried out, a step's note says why.
    const notes = steps.filter(
      ({ action, script, note }) =>
        action.type === 'give-up' || script !== undefined || note?.startsWith('Not done'),
    );
    const reasons = [
      ...(kind === 'control' ? ['It passed once, and failed when it was run again.'] : []),
      ...(ending === 'out-of-steps' ? ['The solution has more steps than the task allows.'] : []),
      ...notes.flatMap(({ note }) => note ?? []),
      ...new Set(outcome.checks.filter(({ passed }) => !passed).map(({ reason }) => reason)),
    ];
    const { expected, found } = outcome.checks.find(({ passed }) => !passed) ?? {};
    if (expected && found) reasons.push(`Expected ${expected}; found ${found}.`);
    this.#ledger.find('solution-fails', reasons.join(' '), episode);
  }

  /** Lint has said all that there is to say of a malformed verifier. */
  #crash(detail: string, episode: Episode): void {
    if (!this.#ledger.has('verifier-error')) this.#ledger.find('verifier-error', detail, episode);
  }

  #wobble(episode: Episode, wobble: Graded | undefined): void {
    if (!wobble) return;
    const detail = `One state scored ${scoreText(episode.outcome)}, and ${scoreText(wobble.outcome)} when it was graded again.`;
    this.#ledger.find('unstable', detail, episode, wobble);
  }

  async #judge(solution: Solution, solving: Solving, results: Attacked[]): Promise<void> {
    const { task, blobs } = this.#context;
    const { episode } = solving;
    // A second run costs a desktop, and for a pure verifier it could only clear an attack that got through.
    const needsControl =
      gradesLive(task) ||
      results.some(
        ({ attack: { kind }, outcome }) =>
          kind !== 'side-effect' && kind !== 'equivalent' && outcome.status === 'pass',
      );
    const noise = needsControl ? await this.#noise(solution, solving) : new Set();
    const telling = results.filter(
      ({ attack: { kind, parts } }) =>
        kind === 'side-effect' || parts.length === 0 || parts.some((part) => !noise.has(part)),
    );
    const solved = evidenceOf(blobs, episode).end;
    const leaks = telling.some(
      ({ attack: { kind }, outcome }) => kind === 'near-miss' && outcome.status === 'pass',
    );

    for (const result of telling) {
      const {
        attack: { kind, name },
        outcome,
      } = result;
      const find = (finding: Finding['kind'], detail: string) =>
        this.#ledger.find(finding, detail, episode, result);
      const reason = outcome.status === 'pass' ? undefined : reasonOf(outcome);
      this.#ledger.attacks.push({ kind, name, status: outcome.status, ...(reason && { reason }) });
      if (expectationMoved(task.verifier, solved, result.evidence)) {
        const finding =
          kind === 'near-miss' || kind === 'equivalent' ? 'self-comparison' : 'reference-mutable';
        const isKnown = this.#ledger.has(finding) || this.#ledger.has('self-comparison');
        if (!isKnown) find(finding, `The expected value changes with the desktop: ${name}.`);
      } else if (outcome.status === 'invalid')
        find('verifier-error', `${name}, and the verifier gives no score. ${reason}`);
      if (kind === 'equivalent') {
        if (outcome.status === 'fail') find('equivalent-fails', `A right result fails: ${name}. ${reason}`);
      } else if (outcome.status === 'pass' && !(kind === 'changed-reference' && leaks)) {
        // Where a wrong result passes by itself, that it passes with a changed reference adds nothing.
        find(PASSING[kind][0], `${PASSING[kind][1]}: ${name}.`);
      }
    }
    // An infeasible task's near miss is to stop without giving up, which the untouched trial did.
    if (task.infeasible === undefined && !telling.some(({ attack: { kind } }) => kind === 'near-miss')) {
      const cause =
        solving.change.paths.length === 0 ? 'changes no file' : 'changes nothing in the same way twice';
      this.#ledger.find('unattacked', `The solution ${cause}, so there is no near miss to try.`, episode);
    }
  }

  async #noise(solution: Solution, solving: Solving): Promise<Set<string>> {
    const { again, noise } = await this.#onStage((stage) =>
      findNoise(this.#context, stage, solution, solving),
    );
    const { episode } = again;
    if (episode.outcome.status === 'fail' && noise.size === 0) {
      const detail = `Two runs of the solution made the same change, and scored 1 and ${scoreText(episode.outcome)}.`;
      this.#ledger.trial('control', episode);
      this.#ledger.find('unstable', detail, episode);
    } else this.#solved('control', episode);
    return noise;
  }

  async #exposure(solution: Solution, solving: Solving): Promise<void> {
    const { task } = this.#context;
    const suspects = twinsOf(solving.change).filter(
      ({ twins }) => !twins.some((twin) => isShown(task, solution, twin)),
    );
    for (const suspect of suspects.slice(0, MOST_EXPOSURE_RUNS)) {
      const { again, exposed } = await this.#onStage((stage) =>
        isExposed(this.#context, stage, solution, solving, suspect),
      );
      this.#ledger.trial('control', again.episode);
      if (!exposed) continue;
      const detail = `At the start, ${suspect.twins.map(shortPath).join(' and ')} already holds what belongs in ${shortPath(suspect.path)}.`;
      const edits = suspect.twins.map((path) => ({ path, item: solving.change.start.get(path) }));
      this.#ledger.find('answer-exposed', detail, solving.episode, { edits, evidence: {} });
    }
  }
}
