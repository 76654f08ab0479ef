import { isTRPCClientError } from '@trpc/client';
import pLimit from 'p-limit';
import type { ApiInputs } from '../../server/router.ts';
import type { Api, Link } from './link.ts';
import type { Call } from './tool.ts';

type Plan = Omit<ApiInputs['authoring']['lease'], 'session'>;
type Request<Result> = (api: Api['authoring'], on: { session: string; desktop: string }) => Promise<Result>;

/**
 * A desktop as its client knows it. The engine's own may go: it idled, or the engine stopped with the client that
 * hosted it. The next call then leases another and repeats all that was done, which is safe in a sealed desktop.
 */
export class HeldDesktop {
  readonly #link: Link;
  readonly #plan: Plan;
  readonly #done: Request<unknown>[] = [];
  /** A client may send calls side by side, and a desktop has one keyboard. */
  readonly inTurn = pLimit(1);
  #id: string | undefined;

  private constructor(link: Link, plan: Plan) {
    this.#link = link;
    this.#plan = plan;
  }

  static async lease(link: Link, plan: Plan, call: Call): Promise<HeldDesktop> {
    const held = new HeldDesktop(link, plan);
    await held.#build(call);
    return held;
  }

  async ask<Result>(call: Call, request: Request<Result>): Promise<Result> {
    call.signal.throwIfAborted();
    try {
      if (this.#id !== undefined) return await this.#send(this.#id, request);
    } catch (error) {
      if (!isTRPCClientError(error) || error.data?.code !== 'NOT_FOUND') throw error;
    }
    const id = await this.#build(call);
    call.remark(
      `The desktop had idled, or was lost with its engine. It was set up afresh, and your ${this.#done.length} steps and commands were repeated.`,
    );
    return this.#send(id, request);
  }

  /** For a request that changes the desktop. */
  async change<Result>(call: Call, request: Request<Result>): Promise<Result> {
    const result = await this.ask(call, request);
    this.#done.push(request);
    return result;
  }

  async release(): Promise<void> {
    const id = this.#id;
    this.#id = undefined;
    if (id !== undefined) await this.#send(id, (api, on) => api.release.mutate(on));
  }

  async #build(call: Call): Promise<string> {
    const link = this.#link;
    this.#id = undefined;
    await link.prepare(call.waiting);
    call.progress('Starting a desktop');
    const input = { ...this.#plan, session: link.session };
    const id = await link.call((api) => api.authoring.lease.mutate(input, { signal: call.signal }));
    this.#id = id;
    try {
      for (const request of this.#done) await this.#send(id, request);
      call.signal.throwIfAborted();
    } catch (error) {
      await this.release();
      throw error;
    }
    return id;
  }

  #send<Result>(desktop: string, request: Request<Result>): Promise<Result> {
    return this.#link.call((api) => request(api.authoring, { session: this.#link.session, desktop }));
  }
}
