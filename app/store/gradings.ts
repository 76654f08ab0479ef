import type { Episode, Frame } from '../model/episode.ts';
import type { Outcome } from '../model/outcome.ts';

/** What one version of a task made of one episode. */
export interface Grading {
  taskVersion: number;
  outcome: Outcome;
  createdAt: string;
  /** Where stored evidence was not enough: the replay that gave the rest, and all of the evidence from then on. */
  replay?: { episode: string; start: Frame['evidence']; end: Frame['evidence'] } | undefined;
}

/** The episode as a later grading leaves it. Its version goes with its outcome, whose checks name that verifier's nodes. */
export function withGrading(episode: Episode, grading: Omit<Grading, 'createdAt'>): Episode {
  const { taskVersion, outcome, replay } = grading;
  const { steps, end } = episode;
  if (!replay || !end) return { ...episode, taskVersion, outcome };
  return {
    ...episode,
    taskVersion,
    outcome,
    steps: steps.map((step, index) =>
      index === 0 ? { ...step, before: { ...step.before, evidence: replay.start } } : step,
    ),
    end: { ...end, evidence: replay.end },
  };
}
