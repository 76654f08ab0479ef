import type { Duplex } from 'node:stream';
import type Dockerode from 'dockerode';
import { z } from 'zod';
import { UserError } from '../model/errors.ts';
import type { LiveDesktop } from '../model/live.ts';
import { Container, removeAbandoned } from './container.ts';
import { Desktop } from './desktop.ts';
import { DesktopLostError } from './errors.ts';
import { Places } from './places.ts';

/** What a desktop with LibreOffice open needs, with room to spare. */
const DESKTOP_BYTES = 400 * 1024 * 1024;
/** A desktop spends much of its time waiting for timers, so a processor keeps several busy. */
const DESKTOPS_PER_CPU = 4;
const MOST_DESKTOPS = 256;
const WARM_DESKTOPS = 2;

const engineInfo = z.object({ MemTotal: z.number(), NCPU: z.number() });

/** Desktops, warm ones included, take at most half of the container engine's memory. */
export function poolSize({ MemTotal, NCPU }: z.infer<typeof engineInfo>): number {
  const byMemory = Math.floor(MemTotal / 2 / DESKTOP_BYTES) - WARM_DESKTOPS;
  return Math.max(1, Math.min(byMemory, NCPU * DESKTOPS_PER_CPU, MOST_DESKTOPS));
}

export interface Lease extends AsyncDisposable {
  desktop: Desktop;
  /** Tells the wall what is going on here. */
  show(activity: Omit<LiveDesktop, 'id'>): void;
}

export interface PoolOptions {
  docker: Dockerode;
  image: string;
  size?: number | undefined;
}

interface Ready {
  container: Container;
  desktop: Desktop;
}

/** Hands out at most `size` desktops at a time, and keeps a few started ahead of need. */
export class DesktopPool {
  readonly image: string;
  readonly size: number;
  readonly #docker: Dockerode;
  readonly #places: Places;
  readonly #warm: Promise<Ready>[] = [];
  readonly #used: Container[] = [];
  readonly #leased = new Map<string, { container: Container; live: LiveDesktop }>();
  readonly #containers = new Set<Container>();
  readonly #starting = new Set<Promise<unknown>>();
  #closed = false;

  constructor({ docker, image, size = 1 }: PoolOptions) {
    this.#docker = docker;
    this.image = image;
    this.size = size;
    this.#places = new Places(size);
  }

  static async open(options: PoolOptions): Promise<DesktopPool> {
    const size =
      options.size ?? sizeFromEnvironment() ?? poolSize(engineInfo.parse(await options.docker.info()));
    await removeAbandoned(options.docker);
    return new DesktopPool({ ...options, size });
  }

  /** With `recycle`, the container may have served before and is kept to serve again. */
  async lease({ recycle = false, signal }: { recycle?: boolean; signal?: AbortSignal } = {}): Promise<Lease> {
    await this.#places.take(signal);
    try {
      const { container, desktop } = (recycle ? await this.#recycled() : undefined) ?? (await this.#fresh());
      const entry = { container, live: { id: desktop.id } };
      this.#leased.set(desktop.id, entry);
      const interrupt = () => void this.#remove(container);
      if (signal?.aborted) interrupt();
      signal?.addEventListener('abort', interrupt);
      return {
        desktop,
        show: (activity) => Object.assign(entry.live, activity),
        [Symbol.asyncDispose]: async () => {
          signal?.removeEventListener('abort', interrupt);
          this.#leased.delete(desktop.id);
          if (recycle && !container.probe.lost && !signal?.aborted) this.#used.push(container);
          else await this.#remove(container);
          this.#places.give();
        },
      };
    } catch (error) {
      this.#places.give();
      throw error;
    }
  }

  live(): LiveDesktop[] {
    return Array.from(this.#leased.values(), ({ live }) => ({ ...live }));
  }

  async openScreen(id: string): Promise<Duplex> {
    return this.#find(id).openScreen();
  }

  async kill(id: string): Promise<void> {
    await this.#remove(this.#find(id));
  }

  /** Resolves when none of the pool's containers exists. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([
      ...this.#starting,
      ...Array.from(this.#containers, (one) => this.#remove(one)),
    ]);
  }

  #find(id: string): Container {
    const container = [...this.#containers].find((candidate) => candidate.id === id);
    if (!container) throw new UserError(`There is no desktop ${id}.`);
    return container;
  }

  async #recycled(): Promise<Ready | undefined> {
    const container = this.#used.pop();
    if (!container) return undefined;
    try {
      return { container, desktop: await Desktop.open(container, this.image, true) };
    } catch {
      // It died while idle, or could not be made clean. A fresh one takes its place.
      await this.#remove(container);
      return undefined;
    }
  }

  async #fresh(): Promise<Ready> {
    const spare = this.#leased.size + this.#used.length >= this.size ? this.#used.pop() : undefined;
    if (spare) await this.#remove(spare);
    const warm = this.#warm.shift();
    while (!this.#closed && this.#warm.length < Math.min(WARM_DESKTOPS, this.size))
      this.#warm.push(this.#start());
    // A warm desktop may have failed or died long ago, for a reason that no longer holds.
    const ready = await warm?.catch(() => undefined);
    if (ready && !ready.container.probe.lost) return ready;
    if (ready) await this.#remove(ready.container);
    return this.#start();
  }

  #start(): Promise<Ready> {
    const starting = this.#open();
    const settled: Promise<unknown> = Promise.allSettled([starting]).then(() =>
      this.#starting.delete(settled),
    );
    this.#starting.add(settled);
    return starting;
  }

  async #open(): Promise<Ready> {
    this.#refuseIfClosed();
    const container = await Container.start(this.#docker, this.image);
    this.#containers.add(container);
    try {
      this.#refuseIfClosed();
      return { container, desktop: await Desktop.open(container, this.image, false) };
    } catch (error) {
      await this.#remove(container);
      throw error;
    }
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new DesktopLostError('The pool of desktops is closed.');
  }

  async #remove(container: Container): Promise<void> {
    await container.remove();
    this.#containers.delete(container);
  }
}

function sizeFromEnvironment(): number | undefined {
  const given = process.env['PROOFDESK_DESKTOPS'];
  if (!given) return undefined;
  const size = Number(given);
  if (Number.isInteger(size) && size >= 1 && size <= MOST_DESKTOPS) return size;
  throw new UserError(
    `PROOFDESK_DESKTOPS must be a whole number from 1 to ${MOST_DESKTOPS}, not "${given}".`,
  );
}
