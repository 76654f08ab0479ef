import type { DesktopPool } from '../desktop/pool.ts';
import type { Engine } from '../engine/engine.ts';
import { openPool } from '../engine/resources.ts';
import type { Agent } from '../model/agent.ts';
import { UserError } from '../model/errors.ts';
import type { SetupContext } from '../setup/context.ts';
import type { Policy } from './types.ts';

/** The episodes of a caller's own policies. They have a pool of their own, and so do not wait for a job. */
export class OwnPlays {
  readonly #engine: Engine;
  readonly #setup: SetupContext;
  readonly #closing = new AbortController();
  readonly #playing = new Set<Promise<unknown>>();
  #pool: Promise<DesktopPool> | undefined;

  constructor(engine: Engine, setup: SetupContext) {
    this.#engine = engine;
    this.#setup = setup;
  }

  /** Gives the id of the stored episode. */
  play(id: string, policy: Policy, signal: AbortSignal = this.#closing.signal): Promise<string> {
    const playing = this.#play(id, policy, AbortSignal.any([signal, this.#closing.signal]));
    this.#playing.add(playing);
    return playing.finally(() => this.#playing.delete(playing));
  }

  async close(): Promise<void> {
    this.#closing.abort(new UserError('Proofdesk was closed.'));
    await Promise.allSettled(this.#playing);
    await (await this.#pool)?.close();
  }

  async #play(id: string, policy: Policy, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const { workspace } = this.#engine;
    const task = workspace.tasks.get(id);
    const proof = workspace.tasks.proof(id);
    if (proof?.verdict !== 'proven' || workspace.quarantines.holds(task))
      throw new UserError(`${id} is not proven, or is quarantined, and so gives no reward.`);
    const pool = await (this.#pool ??= this.#open());
    if (proof.image !== (await pool.imageWith(task.layers, signal)))
      throw new UserError(`${id} was proven on another desktop image. Prove it again.`);
    const { instruction } = task;
    const agent: Agent = {
      next: async (observation, own) => ({
        action: await policy.act({ instruction, observation, signal: own }),
      }),
    };
    const { runEpisode } = await import('../rollout/episode.ts');
    return (
      await runEpisode({ workspace, pool }, { task, agent, policy: policy.name, purpose: 'rollout', signal })
    ).id;
  }

  async #open(): Promise<DesktopPool> {
    try {
      const pool = await openPool({ ...this.#setup, signal: this.#closing.signal });
      this.#engine.show(pool);
      return pool;
    } catch (error) {
      this.#pool = undefined;
      throw error;
    }
  }
}
