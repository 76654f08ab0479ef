import type { Desktop } from '../desktop/desktop.ts';
import { BrokenDesktopError } from '../desktop/errors.ts';
import type { Episode } from '../model/episode.ts';
import { isAgentsDoing } from './blame.ts';
import { type EpisodeOptions, Play } from './play.ts';
import type { PlayServices } from './services.ts';

/** Leases a desktop, then plays, grades and stores one episode. A fault makes it invalid; an abort throws. */
export async function runEpisode(
  services: PlayServices,
  options: EpisodeOptions & { recycle?: boolean },
): Promise<Episode> {
  const { task, recycle, signal } = options;
  using play = new Play(services, { ...options, doubtsFailure: true });
  let desktop: Desktop | undefined;
  try {
    await using lease = await services.pool.lease({
      setup: task.setup,
      layers: task.layers,
      recycle,
      signal,
    });
    desktop = lease.desktop;
    play.begin(lease);
    try {
      await play.setUp(lease);
      return await play.run(lease);
    } catch (error) {
      throw await lease.explain(error);
    }
  } catch (error) {
    if (!(error instanceof BrokenDesktopError) || !desktop || signal.aborted) return play.breakOff(error);
    play.controls.close();
    const isAgents = await isAgentsDoing(services.pool, { error, desktop, task, steps: play.steps, signal });
    return isAgents ? play.failFor(error) : play.breakOff(error);
  }
}
