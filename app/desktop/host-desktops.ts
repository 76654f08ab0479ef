import type Dockerode from 'dockerode';
import pLimit from 'p-limit';
import { Container } from './container.ts';
import { ContainerDesktop } from './desktop.ts';
import { DesktopLostError } from './errors.ts';
import type { Original } from './image-copy.ts';

export const WARM_DESKTOPS = 2;
/** Over SSH each request is a connection, and sshd drops some once ten are signing in. */
const REMOTE_STARTS = 6;

export interface HostOptions {
  docker: Dockerode;
  /** The id that episodes record. */
  image: string;
  /** The id of the same image on this host. Docker's two image stores give it different ones. */
  localImage?: string;
  /** Brings an image with layers to this host if it lacks it, and gives its id here. */
  receive?: (image: Original) => Promise<string>;
  size: number;
  /** Aborted when the host is lost. Given only for a host that is watched. */
  gone?: AbortSignal;
}

export interface Ready {
  container: Container;
  desktop: ContainerDesktop;
}

/** The containers of one host. It keeps a few started ahead of need, and those that may serve again. */
export class HostDesktops {
  readonly size: number;
  readonly #options: HostOptions;
  readonly #inTurn;
  readonly #warm: Promise<Ready>[] = [];
  readonly #used: Container[] = [];
  readonly #taken = new Set<Container>();
  readonly #containers = new Set<Container>();
  readonly #starting = new Set<Promise<unknown>>();
  readonly #received = new Map<string, Promise<string>>();
  #closed = false;

  constructor(options: HostOptions) {
    this.#options = options;
    this.size = options.size;
    this.#inTurn = pLimit(options.gone ? REMOTE_STARTS : Infinity);
  }

  get containers(): Container[] {
    return [...this.#containers];
  }

  /** A desktop with layers is never started ahead of need. */
  async take(recycle: boolean, layered?: Original): Promise<Ready> {
    const ready = (recycle ? await this.#recycled() : undefined) ?? (await this.#fresh(layered));
    this.#taken.add(ready.container);
    return ready;
  }

  /** Like `take`, for a lease that is still to come. It stands in for a warm desktop, so it starts no other. */
  async takeAhead(recycle: boolean, layered?: Original): Promise<Ready> {
    const ready = (recycle ? await this.#recycled() : undefined) ?? (await this.#warmOrNew(layered));
    this.#taken.add(ready.container);
    return ready;
  }

  /** A container that is no desktop, and takes no place. Give it back with `remove`. */
  async companion(layered: Original): Promise<Container> {
    return (await this.#start(layered)).container;
  }

  async give(container: Container, recycle: boolean): Promise<void> {
    this.#taken.delete(container);
    if (recycle && !container.probe.lost) this.#used.push(container);
    else await this.remove(container);
  }

  async remove(container: Container): Promise<void> {
    await container.remove();
    this.#containers.delete(container);
  }

  /** Resolves when none of the containers exists. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([...this.#starting, ...this.containers.map((one) => this.remove(one))]);
  }

  async #recycled(): Promise<Ready | undefined> {
    const container = this.#used.pop();
    if (!container) return undefined;
    try {
      return { container, desktop: await ContainerDesktop.open(container, this.#options.image, true) };
    } catch {
      // It died while idle, or could not be made clean. A fresh one takes its place.
      await this.remove(container);
      return undefined;
    }
  }

  async #fresh(layered: Original | undefined): Promise<Ready> {
    const spare = this.#taken.size + this.#used.length >= this.size ? this.#used.pop() : undefined;
    if (spare) await this.remove(spare);
    const ready = this.#warmOrNew(layered);
    if (layered) return ready;
    while (!this.#closed && this.#warm.length < Math.min(WARM_DESKTOPS, this.size))
      this.#warm.push(this.#start());
    return ready;
  }

  async #warmOrNew(layered: Original | undefined): Promise<Ready> {
    const warm = layered ? undefined : this.#warm.shift();
    if (!warm) return this.#start(layered);
    // A warm desktop may have failed or died long ago, for a reason that no longer holds.
    const ready = await warm.catch(() => undefined);
    if (ready && !ready.container.probe.lost) return ready;
    if (ready) await this.remove(ready.container);
    return this.#start();
  }

  #start(layered?: Original): Promise<Ready> {
    const starting = this.#open(layered);
    const settled: Promise<unknown> = Promise.allSettled([starting]).then(() =>
      this.#starting.delete(settled),
    );
    this.#starting.add(settled);
    return starting;
  }

  async #open(layered: Original | undefined): Promise<Ready> {
    const { docker, gone } = this.#options;
    const image = layered?.id ?? this.#options.image;
    const localImage = layered ? await this.#receive(layered) : (this.#options.localImage ?? image);
    const container = await this.#inTurn(() => {
      this.#refuseIfClosed();
      return Container.start(docker, localImage, gone);
    });
    this.#containers.add(container);
    try {
      this.#refuseIfClosed();
      return { container, desktop: await ContainerDesktop.open(container, image, false) };
    } catch (error) {
      await this.remove(container);
      throw error;
    }
  }

  async #receive(image: Original): Promise<string> {
    const { receive } = this.#options;
    if (!receive) return image.id;
    const receiving = this.#received.get(image.id) ?? receive(image);
    this.#received.set(image.id, receiving);
    return receiving;
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new DesktopLostError('The pool of desktops is closed.');
  }
}
