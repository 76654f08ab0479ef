import { setTimeout as sleep } from 'node:timers/promises';
import type Dockerode from 'dockerode';
import type { Agent } from '../../model/agent.ts';
import type { Episode } from '../../model/episode.ts';
import type { Task } from '../../model/task.ts';
import { runEpisode } from '../../rollout/episode.ts';
import type { Services } from '../../rollout/services.ts';
import { MEGABYTE } from '../heap.ts';

/** A quick model's time for one decision. */
const THINKING_MS = 2000;

/** Episodes that all go on typing, one word a step, until they are told to stop. */
export class Typists implements AsyncDisposable {
  readonly steps: number[];
  /** Those that have ended. */
  readonly ended: Episode[] = [];
  readonly #playing: Promise<unknown>;
  #stopped = false;

  constructor(services: Services, task: Task, count: number, signal: AbortSignal) {
    this.steps = Array.from({ length: count }, () => 0);
    const plan = { task, policy: 'typist', purpose: 'rollout', signal } as const;
    this.#playing = Promise.allSettled(
      this.steps.map(async (_, index) =>
        this.ended.push(await runEpisode(services, { ...plan, agent: this.#agentOf(index) })),
      ),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped = true;
    await this.#playing;
  }

  #agentOf(index: number): Agent {
    return {
      next: async () => {
        await sleep(THINKING_MS);
        this.steps[index] = (this.steps[index] ?? 0) + 1;
        return { action: this.#stopped ? { type: 'stop' } : { type: 'type', text: 'word ' } };
      },
    };
  }
}

/** All that the container engine charges to a container: its processes, its files in memory and its page cache. */
export async function megabytesOf(docker: Dockerode, id: string): Promise<number> {
  const { memory_stats } = await docker.getContainer(id).stats({ stream: false, 'one-shot': true });
  return memory_stats.usage / MEGABYTE;
}
