import type { DesktopPool } from '../desktop/pool.ts';
import type { JobContext } from '../model/job.ts';
import type { Services } from '../rollout/services.ts';
import type { SetupContext } from '../setup/context.ts';
import type { Workspace } from '../store/workspace.ts';

/**
 * What one job needs of the machine, set up when it is first asked for. Nothing outlives the job, so an idle engine
 * holds no container, and a set-up that failed is simply tried again by the next job.
 */
export class Resources implements AsyncDisposable {
  readonly #workspace: Workspace;
  readonly #setup: SetupContext;
  #pool: DesktopPool | undefined;

  constructor(workspace: Workspace, job: JobContext, consent: SetupContext['consent']) {
    this.#workspace = workspace;
    this.#setup = {
      consent,
      signal: job.signal,
      say: (detail) => job.progress({ stage: 'Setting up', detail }),
    };
  }

  get pool(): DesktopPool | undefined {
    return this.#pool;
  }

  async services(): Promise<Services> {
    this.#pool ??= await openPool(this.#setup);
    this.#setup.signal?.throwIfAborted();
    return { workspace: this.#workspace, pool: this.#pool };
  }

  async python(): Promise<string> {
    const { ensurePython } = await import('../setup/python.ts');
    return ensurePython(this.#setup);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#pool?.close();
  }
}

/** Sets up the container engine and the image if need be. The pool starts no container until one is leased. */
export async function openPool(setup: SetupContext, { least = 1 } = {}): Promise<DesktopPool> {
  setup.say('Preparing desktops');
  const [{ ensureEngine }, { ensureImage }, { DesktopPool }] = await Promise.all([
    import('../desktop/engine.ts'),
    import('../desktop/image.ts'),
    import('../desktop/pool.ts'),
  ]);
  const docker = await ensureEngine(setup);
  const image = await ensureImage(docker, setup);
  const pool = await DesktopPool.open({ docker, image });
  return pool.size >= least ? pool : new DesktopPool({ docker, image, size: least });
}
