import { setTimeout as sleep } from 'node:timers/promises';
import type Dockerode from 'dockerode';
import { messageOf, UserError } from '../model/errors.ts';

const PATIENCE_SECONDS = 90;
const PAUSE_MS = 500;

/** Rides out a restart. Otherwise every episode that is still to be played would be spent as invalid within seconds. */
export async function untilEngineAnswers(docker: Dockerode, signal: AbortSignal | undefined): Promise<void> {
  const deadline = performance.now() + PATIENCE_SECONDS * 1000;
  for (;;) {
    await sleep(PAUSE_MS, undefined, { signal }).catch(() => signal?.throwIfAborted());
    try {
      await docker.ping();
      return;
    } catch (error) {
      if (performance.now() < deadline) continue;
      throw new UserError(
        `The container engine has not answered for ${PATIENCE_SECONDS} s (${messageOf(error)}). Start it, and resume the job.`,
      );
    }
  }
}
