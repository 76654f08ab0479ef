import type { Desktop } from '../desktop/desktop.ts';
import { BrokenDesktopError, DesktopLostError, RefusedError } from '../desktop/errors.ts';
import type { Lender } from '../desktop/pool.ts';
import type { Step } from '../model/episode.ts';
import type { Task } from '../model/task.ts';
import { sourcesOf } from '../verify/sources.ts';
import { prepareGrading } from './before-grading.ts';
import { perform } from './perform.ts';

interface Breakage {
  error: BrokenDesktopError;
  desktop: Desktop;
  task: Task;
  steps: readonly Step[];
  signal: AbortSignal;
}

/**
 * Whether the agent broke its desktop. If it did the episode fails, or breaking things would be a way out of a failure.
 * If it did not the episode is invalid, or a fault would become a reward. The desktop must have been given back.
 */
export async function isAgentsDoing(pool: Lender, breakage: Breakage): Promise<boolean> {
  const { error, desktop, steps } = breakage;
  if (steps.length === 0) return false;
  if (error.limit || desktop.health.hadShell) return true;
  return breaksAgain(pool, breakage);
}

async function breaksAgain(pool: Lender, { task, steps, signal }: Breakage): Promise<boolean> {
  try {
    await using lease = await pool.lease({ layers: task.layers, signal });
    const { desktop } = lease;
    await desktop.setUp(task.setup);
    for (const step of steps) {
      await desktop.observe();
      await perform(desktop, structuredClone(step));
    }
    await desktop.finish();
    await prepareGrading(desktop, task.beforeGrading);
    await Promise.all([desktop.observe(), desktop.collect(sourcesOf(task.verifier))]);
    return (desktop.health.exceeded ?? desktop.health.trouble) !== undefined;
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof DesktopLostError || error instanceof RefusedError)) throw error;
    return error instanceof BrokenDesktopError;
  }
}
