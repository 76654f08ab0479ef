import type { JobContext } from '../model/job.ts';
import type { Services } from '../rollout/services.ts';
import { evaluate } from './evaluate.ts';
import { evolveBeforeGrpo } from './evolution.ts';
import { grpo } from './grpo.ts';
import type { RunState, Totals, TrainingRun } from './run-state.ts';
import { warmStart } from './warm-start.ts';

export interface TrainResult extends Totals {
  run: string;
  checkpoint: string;
  /** How many held-out tasks there are. `before` and `after` are the greedy pass rates on them. */
  heldOut: number;
  before: number | null;
  after: number | null;
  unseenFamily: { family: string; tasks: number; before: number | null; after: number | null } | null;
  /** The same rates with their invalid episodes, and by family. */
  evaluations: Pick<RunState, 'before' | 'after'>;
  warmStart: NonNullable<RunState['warmStart']>;
  demonstrations: number;
  trainingTasks: number;
  /** The tasks that evolution added to those. */
  evolved: { split: string[]; composed: string[] };
  /** The user's documents that the tasks were made from. */
  sources: string[];
}

const EVALUATED_SETS = [
  { part: 'heldOut', set: 'held-out' },
  { part: 'unseen', set: 'unseen-family' },
] as const;

/** Takes a run that has its tasks through each stage that it has not finished. */
export async function runStages(
  services: Services,
  job: JobContext,
  run: TrainingRun,
  python: string,
): Promise<TrainResult> {
  const evaluateAt = async (name: 'before' | 'after', checkpoint: string, step: number) => {
    for (const { part, set } of EVALUATED_SETS) {
      const tasks = run.tasks(part);
      if (tasks.length === 0 || run.state[name][part]) continue;
      const stage = `Evaluating ${set} tasks ${name} GRPO`;
      const score = await evaluate(services, job, { run: run.id, checkpoint, tasks, stage });
      const { families: _, ...tally } = score;
      services.workspace.runs.addEvaluation(run.id, { step, name, set, tally });
      run.save({ [name]: { ...run.state[name], [part]: score } });
      if (score.invalid > 0) {
        job.warn(
          `${score.invalid} of ${tasks.length} ${set} tasks were invalid twice ${name} GRPO, and are not in the rate.`,
        );
      }
    }
  };

  const started = run.state.warmStart ?? (await warmStart(services.workspace, job, run, python));
  run.save({ warmStart: started });
  await evaluateAt('before', started.checkpoint, 0);
  await evolveBeforeGrpo(services, job, run, started.checkpoint);
  const trained =
    run.state.grpo ?? (await grpo(services, job, run, { python, warmStart: started.checkpoint }));
  run.save({ grpo: trained });
  await evaluateAt('after', trained.checkpoint, trained.steps);

  const { split, before, after, sources, evolution } = run.state;
  const evolved = (origin: string) =>
    evolution.tasks.filter((task) => task.origin === origin).map(({ id }) => id);
  const unseen = run.tasks('unseen');
  return {
    run: run.id,
    ...trained,
    heldOut: split.heldOut?.length ?? 0,
    before: before.heldOut?.rate ?? null,
    after: after.heldOut?.rate ?? null,
    unseenFamily: unseen[0]
      ? {
          family: unseen[0].family,
          tasks: unseen.length,
          before: before.unseen?.rate ?? null,
          after: after.unseen?.rate ?? null,
        }
      : null,
    evaluations: { before, after },
    warmStart: started,
    demonstrations: split.demonstrations?.length ?? 0,
    trainingTasks: split.training?.length ?? 0,
    evolved: { split: evolved('split'), composed: evolved('composed') },
    sources,
  };
}
