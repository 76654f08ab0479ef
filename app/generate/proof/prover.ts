import type { Episode } from '../../model/episode.ts';
import type { Solution } from '../../model/task.ts';
import type { Services } from '../../rollout/services.ts';
import { onStage, type Stage } from '../../rollout/trials.ts';
import { shortPath } from '../../verify/attack/attacks.ts';
import { partsOf } from '../../verify/attack/change.ts';
import { twinsOf } from '../../verify/attack/exposure.ts';
import { attack, type Attacked, isWrongPass, recordAttacks } from './attacking.ts';
import { findNoise, isExposed, isShown } from './controls.ts';
import type { Ledger } from './ledger.ts';
import { gradesLive } from './rules.ts';
import { type Context, solve, type Solving, wobbleOf } from './solving.ts';
import { scoreText } from './stability.ts';
import { withoutLuckyGuesses, withoutNoise } from './telling.ts';
import { recordSolution, recordUntouched, recordWobble } from './trials.ts';

const MOST_EXPOSURE_RUNS = 3;

interface Tried {
  solution: Solution;
  solving: Solving;
  /** Nothing if the solution did not pass, or its result has been attacked already. */
  attacked: Attacked[] | undefined;
}

/** Runs the trials of one task, and writes what they show into a ledger. */
export class Prover {
  readonly #services: Services;
  readonly #context: Context;
  readonly #ledger: Ledger;
  readonly #live: boolean;
  readonly #tried: Tried[] = [];

  constructor(services: Services, context: Context, ledger: Ledger) {
    this.#services = services;
    this.#context = context;
    this.#ledger = ledger;
    this.#live = gradesLive(context.task);
  }

  async run(): Promise<void> {
    const { solutions } = this.#context.task;
    // Doing nothing leaves a desktop fresh for the first solution, unless grading itself may change it.
    const isApart = this.#live || solutions.length === 0;
    if (isApart) {
      const { episode, wobble } = await this.#onStage(async (stage) => {
        const idle = await solve(this.#context, stage, undefined);
        return { ...idle, wobble: await wobbleOf(this.#context, idle) };
      });
      recordUntouched(this.#ledger, episode);
      recordWobble(this.#ledger, episode, wobble);
    }
    for (const [index, solution] of solutions.entries())
      this.#tried.push(await this.#try(solution, index === 0 && !isApart));
    for (const [index, tried] of this.#tried.entries()) {
      if (tried.attacked && !this.#ledger.has('unstable')) await this.#judge(tried, tried.attacked);
      if (index === 0 || tried.attacked) await this.#exposure(tried.solution, tried.solving);
    }
  }

  #onStage<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
    return onStage(this.#services, this.#context.task, this.#context.signal, work);
  }

  async #try(solution: Solution, alsoUntouched: boolean): Promise<Tried> {
    const context = this.#context;
    const { untouched, solving, wobble, attacked } = await this.#onStage(async (stage) => {
      const idle = alsoUntouched ? await stage.play(undefined) : undefined;
      const solved = await solve(context, stage, solution);
      const unsteady = await wobbleOf(context, solved);
      const results =
        this.#live && !unsteady && this.#isDue(solved)
          ? await this.#attackLive(stage, solution, solved)
          : undefined;
      return { untouched: idle, solving: solved, wobble: unsteady, attacked: results };
    });
    if (untouched) recordUntouched(this.#ledger, untouched);
    recordSolution(this.#ledger, 'solution', solving.episode);
    recordWobble(this.#ledger, solving.episode, wobble);
    return {
      solution,
      solving,
      attacked: !this.#live && this.#isDue(solving) ? await attack(context, solution, solving) : attacked,
    };
  }

  /** Two routes to one result need only one round of attacks. */
  #isDue(solving: Solving): boolean {
    const resultOf = ({ change }: Solving) => JSON.stringify([...partsOf(change)]);
    return (
      passed(solving.episode) &&
      !this.#tried.some((tried) => tried.attacked && resultOf(tried.solving) === resultOf(solving))
    );
  }

  async #attackLive({ desktop }: Stage, solution: Solution, solving: Solving): Promise<Attacked[]> {
    const results = await attack(this.#context, solution, solving, desktop);
    const restored = await solving.grade([]);
    if (restored?.outcome.status === 'pass') return results;
    const detail =
      "The solution's files no longer pass once they are put back, so the near misses that failed show nothing.";
    this.#ledger.find('unattacked', detail, solving.episode, restored);
    return results;
  }

  async #judge({ solution, solving }: Tried, attacked: Attacked[]): Promise<void> {
    const { episode, change } = solving;
    const alsoRight = this.#tried.filter(
      (other) => passed(other.solving.episode) && !other.solution.recorded,
    );
    const known = withoutLuckyGuesses(
      attacked,
      change,
      alsoRight.map((other) => other.solving.change),
    );
    // A second run costs a desktop, and for a pure verifier it could only clear an attack that got through.
    const telling =
      this.#live || known.some(isWrongPass)
        ? withoutNoise(known, change, await this.#control(solution, solving))
        : known;
    recordAttacks(this.#ledger, episode, telling);
    // An infeasible task's near miss is to stop without giving up, which the untouched trial did.
    if (this.#context.task.infeasible === undefined && !telling.some(({ kind }) => kind === 'near-miss')) {
      const cause = change.paths.length === 0 ? 'changes no file' : 'changes nothing in the same way twice';
      this.#ledger.find('unattacked', `The solution ${cause}, so there is no near miss to try.`, episode);
    }
  }

  async #control(solution: Solution, solving: Solving) {
    const { again, noise } = await this.#onStage((stage) =>
      findNoise(this.#context, stage, solution, solving),
    );
    const { episode } = again;
    if (episode.outcome.status === 'fail' && noise.size === 0) {
      const detail = `Two runs of the solution made the same change, and scored 1 and ${scoreText(episode.outcome)}.`;
      this.#ledger.trial('control', episode);
      this.#ledger.find('unstable', detail, episode);
    } else recordSolution(this.#ledger, 'control', episode);
    return { noise, change: again.change };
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

function passed({ outcome }: Episode): boolean {
  return outcome.status === 'pass';
}
