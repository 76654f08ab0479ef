import type { Episode } from '../model/episode.ts';
import type { Solution, Task } from '../model/task.ts';
import { noopAgent } from '../policy/noop.ts';
import { referenceAgent } from '../policy/reference.ts';
import { Play } from './play.ts';
import type { Services } from './services.ts';

/** Doing nothing leaves a fresh desktop fresh, so the solution's episode follows on the same one. */
export async function runTrials(
  services: Services,
  task: Task,
  solution: Solution,
  signal: AbortSignal,
): Promise<{ untouched: Episode; solved: Episode }> {
  const shared = { task, purpose: 'proof', signal } as const;
  const idle = new Play(services, { ...shared, policy: 'noop', agent: noopAgent() });
  const solving = new Play(services, { ...shared, policy: 'reference', agent: referenceAgent(solution) });
  let untouched: Episode | undefined;
  try {
    await using lease = await services.pool.lease({ signal });
    idle.begin(lease);
    await idle.setUp(lease);
    untouched = await idle.run(lease);
    solving.begin(lease);
    return { untouched, solved: await solving.run(lease) };
  } catch (error) {
    return { untouched: untouched ?? idle.breakOff(error), solved: solving.breakOff(error) };
  }
}
