import type { Desktop } from '../desktop/desktop.ts';
import { DesktopLostError } from '../desktop/errors.ts';
import type { Episode } from '../model/episode.ts';
import { UserError } from '../model/errors.ts';
import type { Solution, Task } from '../model/task.ts';
import { noopAgent } from '../policy/noop.ts';
import { referenceAgent } from '../policy/reference.ts';
import { type EpisodeOptions, Play } from './play.ts';
import type { Services } from './services.ts';

const ATTEMPTS = 3;

/** The desktops failed, so nothing was learnt about the task and no proof was stored. */
export class TrialsLostError extends UserError {
  override name = 'TrialsLostError';
}

/** The task's setup failed. `episode` is stored, and says why. */
export class SetupFailedError extends Error {
  override name = 'SetupFailedError';
  readonly episode: Episode;

  constructor(episode: Episode) {
    super(episode.outcome.status === 'invalid' ? episode.outcome.detail : '');
    this.episode = episode;
  }
}

/** A fresh desktop on which a task is set up. */
export interface Stage {
  desktop: Desktop;
  /** Plays and stores an episode of a solution or, without one, of doing nothing. */
  play: (solution: Solution | undefined, onEnd?: EpisodeOptions['onEnd']) => Promise<Episode>;
}

/** Does `work` on a fresh desktop. A lost desktop says nothing of the task, so the work begins again on another. */
export async function onStage<T>(
  services: Services,
  task: Task,
  signal: AbortSignal,
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  let attempt = 1;
  const playOf = (solution?: Solution, onEnd?: EpisodeOptions['onEnd'], id?: string) => {
    const agent = solution ? referenceAgent(solution) : noopAgent();
    return new Play(services, {
      id,
      task,
      purpose: 'proof',
      signal,
      policy: solution ? 'reference' : 'noop',
      agent,
      onEnd,
      // Trouble that comes every time belongs to the task.
      doubtsFailure: solution !== undefined && attempt < ATTEMPTS,
    });
  };
  for (; ; attempt++) {
    try {
      await using lease = await services.pool.lease({ layers: task.layers, signal });
      using first = playOf();
      first.begin(lease);
      await first.setUp(lease).catch((error: unknown) => {
        throw error instanceof DesktopLostError ? error : new SetupFailedError(first.breakOff(error));
      });
      // The wall has shown this id since the setup began, so the first trial is stored under it.
      const ids = [first.id];
      return await work({
        desktop: lease.desktop,
        async play(solution, onEnd) {
          using play = playOf(solution, onEnd, ids.pop());
          play.begin(lease);
          return await play.run(lease);
        },
      });
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof DesktopLostError)) throw error;
      if (attempt === ATTEMPTS)
        throw new TrialsLostError(
          `The trials of ${task.id} lost their desktop ${attempt} times: ${error.message}`,
        );
    }
  }
}
