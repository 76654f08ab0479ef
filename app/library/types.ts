import type { Action } from '../model/action.ts';
import type { Progress } from '../model/job.ts';
import type { Observation } from '../model/observation.ts';
import type { Outcome } from '../model/outcome.ts';

export interface OpenOptions {
  /** The workspace's folder, which is made if need be. */
  workspace: string;
  /** Consents to installing what is needed, as `--yes` does. */
  yes?: boolean;
}

export interface JobOptions {
  /** Cancels the job. Its promise rejects once it has stopped. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Generated {
  /** The ids of the proven tasks. */
  accepted: string[];
  /** The names of the files in `from` that were used. */
  sources: string[];
}

export interface RolledOut {
  episodes: { id: string; task: string; outcome: Outcome['status']; score: number | null }[];
}

export interface Trained {
  run: string;
  /** A policy for `rollout`. */
  checkpoint: string;
  /** How many tasks were held out. `before` and `after` are the pass rates on them. */
  heldOut: number;
  before: number | null;
  after: number | null;
}

/** A policy of your own, at work on one episode. */
export interface Policy {
  /** It is stored with the episode. */
  name: string;
  /** End with `stop` or `give-up`. Throwing makes the episode invalid. */
  act(turn: { instruction: string; observation: Observation; signal: AbortSignal }): Action | Promise<Action>;
}
