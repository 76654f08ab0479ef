import { addAbortListener, EventEmitter, once } from 'node:events';
import type { Duplex } from 'node:stream';
import type Dockerode from 'dockerode';
import { UserError } from '../model/errors.ts';
import type { LiveDesktop } from '../model/live.ts';
import { type Container, removeAbandoned } from './container.ts';
import type { Desktop } from './desktop.ts';
import { untilEngineAnswers } from './engine-wait.ts';
import { DesktopLostError, HostLostError } from './errors.ts';
import type { ExecuteLimits, Execution } from './execute.ts';
import { type ExpectedLease, ExpectedLeases } from './expected.ts';
import { HostDesktops, type Ready } from './host-desktops.ts';
import { FAILED_STARTS, type Host } from './host.ts';
import type { Original } from './image-copy.ts';
import type { LayerImages } from './layer-images.ts';
import { Places } from './places.ts';
import { type Answer, EVALUATOR_LAYER, SealedEvaluator } from './sealed-evaluator.ts';
import { sizeOf } from './pool-size.ts';

export interface Lease extends AsyncDisposable {
  desktop: Desktop;
  /** The `setup` that was asked for has been carried out ahead of need. Otherwise that is left to the caller. */
  isSetUp?: boolean;
  /** Tells the wall what is going on here. */
  show(activity: Omit<LiveDesktop, 'id'>): void;
  /** Gives the cause of a lost desktop, such as a `HostLostError`, and any other error as it is. */
  explain(error: unknown): Promise<unknown>;
}

export interface LeaseOptions {
  /** The container may have served before, and is kept to serve again. One with layers is always fresh. */
  recycle?: boolean | undefined;
  /** What the desktop needs on top of the image. A layer that is not built yet is built first. */
  layers?: readonly string[] | undefined;
  /** Names the lease among those that are expected. */
  setup?: ExpectedLease['setup'] | undefined;
  signal?: AbortSignal | undefined;
}

/** One engine, which is not watched: this machine's own. */
interface OneEngine {
  docker: Dockerode;
  image: string;
  layers?: LayerImages;
  size?: number | undefined;
}

interface SeveralHosts {
  hosts: Host[];
  image: string;
  layers?: LayerImages;
  /** How long a lease waits while every host is lost. */
  patienceMs: number;
}

/** What playing a batch of episodes needs. */
export type Lender = Pick<DesktopPool, 'image' | 'images' | 'size' | 'lease'> &
  Partial<Pick<DesktopPool, 'expect'>>;

interface Member {
  host?: Host;
  /** Nothing, while the host is left out. */
  desktops(): HostDesktops | undefined;
  leases: number;
}

interface Place {
  member: Member;
  desktops: HostDesktops;
}

/** Hands out at most `size` desktops at a time, each from the host that is least busy. */
export class DesktopPool implements AsyncDisposable {
  /** The id of the image without layers. */
  readonly image: string;
  readonly #layers: LayerImages | undefined;
  readonly #members: Member[];
  /** The one engine, where no host is watched. */
  readonly #docker: Dockerode | undefined;
  readonly #patienceMs: number = 0;
  readonly #turn = new Places(1);
  readonly #events = new EventEmitter<{ change: [] }>();
  readonly #leased = new Map<string, LiveDesktop>();
  readonly #expected = new ExpectedLeases({
    prepare: (lease) => this.#prepare(lease),
    discard: async ({ container }) => this.#members[0]?.desktops()?.give(container, false),
  });
  #hostlessSince: number | undefined;
  #closed = false;

  constructor(options: OneEngine | SeveralHosts) {
    this.image = options.image;
    this.#layers = options.layers;
    if ('docker' in options) {
      this.#docker = options.docker;
      const desktops = new HostDesktops({ ...options, size: options.size ?? 1 });
      this.#members = [{ desktops: () => desktops, leases: 0 }];
      return;
    }
    this.#patienceMs = options.patienceMs;
    this.#members = options.hosts.map((host) => ({ host, desktops: () => host.desktops, leases: 0 }));
    for (const host of options.hosts) {
      host.on('change', () => {
        const isHostless = options.hosts.every(({ desktops }) => !desktops);
        this.#hostlessSince = isHostless ? performance.now() : undefined;
        this.#events.emit('change');
      });
    }
  }

  static async open(options: OneEngine): Promise<DesktopPool> {
    const size = options.size ?? (await sizeOf(options.docker));
    await removeAbandoned(options.docker);
    return new DesktopPool({ ...options, size });
  }

  /** The sum of the hosts that have answered. One that is lost still counts, and leases then wait for the others. */
  get size(): number {
    return this.#members.reduce((sum, member) => sum + ((member.host ?? member.desktops())?.size ?? 0), 0);
  }

  /** The images on which a proof is current. */
  get images(): string[] {
    return [this.image, ...(this.#layers?.ids ?? [])];
  }

  /** The id of the image that has these layers. It is built if need be. */
  async imageWith(layers: LeaseOptions['layers'], signal?: AbortSignal): Promise<string> {
    return (await this.#layered(layers, signal))?.id ?? this.image;
  }

  /** Announces leases in their order, so that the next few are set up while others play. Only a single host does so. */
  expect(leases: readonly ExpectedLease[]): Disposable {
    return this.#expected.add(this.#members.length === 1 && !this.#members[0]?.host ? leases : []);
  }

  async lease({ layers, setup, signal, ...options }: LeaseOptions = {}): Promise<Lease> {
    const layered = layers?.length ? await this.#layered(layers, signal) : undefined;
    const recycle = !layered && options.recycle === true;
    for (let attempt = 1; ; attempt++) {
      const place = await this.#takePlace(signal);
      const { host } = place.member;
      try {
        const prepared = await this.#expected.claim(setup, options.recycle === true);
        if (prepared && !prepared.container.probe.lost)
          return { ...this.#leaseOf(place, prepared, recycle, signal), isSetUp: true };
        if (prepared) await place.desktops.give(prepared.container, false);
        const ready = await place.desktops.take(recycle, layered);
        host?.noteStart();
        return this.#leaseOf(place, ready, recycle, signal);
      } catch (error) {
        await host?.noteFailedStart(place.desktops, error);
        this.#leave(place);
        const mayPass = host !== undefined || error instanceof DesktopLostError;
        if (!mayPass || this.#closed || attempt > FAILED_STARTS * this.#members.length) throw error;
        if (this.#docker) await untilEngineAnswers(this.#docker, signal);
      }
    }
  }

  /** A sealed evaluator for the guest that `answer` speaks for. Its container starts with its first job. */
  evaluator(answer: Answer, host?: HostDesktops): SealedEvaluator {
    return new SealedEvaluator(answer, async () => {
      const layered = await this.#layered([EVALUATOR_LAYER]);
      const desktops = host ?? this.#members.map((member) => member.desktops()).find(Boolean);
      if (!layered || !desktops) throw new DesktopLostError('No container host can run the evaluator.');
      const container = await desktops.companion(layered);
      return { container, remove: () => desktops.remove(container) };
    });
  }

  live(): LiveDesktop[] {
    return Array.from(this.#leased.values(), (live) => ({ ...live }));
  }

  async openScreen(id: string): Promise<Duplex> {
    return this.#find(id).openScreen();
  }

  async execute(id: string, argv: readonly string[], limits: ExecuteLimits): Promise<Execution> {
    return this.#find(id).execute(argv, limits);
  }

  /** Starts a program in a desktop, and gives its standard input and output. */
  async converse(id: string, argv: string[]): Promise<Duplex> {
    return this.#find(id).converse(argv);
  }

  async kill(id: string): Promise<void> {
    await this.#find(id).remove();
  }

  /** Resolves when none of the pool's containers exists, on any host that answers. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#events.emit('change');
    await Promise.all(this.#members.map(async (member) => (member.host ?? member.desktops())?.close()));
    // A container engine that was away could not be told to remove those that it had then.
    if (this.#docker) await removeAbandoned(this.#docker).catch(() => {});
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** A setup that fails is done again by its lease, which reports why. */
  async #prepare({ setup, layers, recycle }: ExpectedLease): Promise<Ready | undefined> {
    const desktops = this.#members[0]?.desktops();
    let ready: Ready | undefined;
    try {
      const layered = await this.#layered(layers);
      ready = await desktops?.takeAhead(!layered && recycle === true, layered);
      await ready?.desktop.setUp(setup);
      return ready;
    } catch {
      if (ready) await desktops?.give(ready.container, false);
      return undefined;
    }
  }

  /** A build serves other callers too, so an abort ends only the wait. */
  async #layered(layers: LeaseOptions['layers'], signal?: AbortSignal): Promise<Original | undefined> {
    if (!layers?.length) return undefined;
    if (!this.#layers) throw new UserError(`These desktops cannot have layers, such as ${layers[0]}.`);
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    using _listener = signal && addAbortListener(signal, () => reject(signal.reason));
    return await Promise.race([this.#layers.ensure(layers), aborted]);
  }

  #leaseOf(place: Place, { container, desktop }: Ready, recycle: boolean, signal?: AbortSignal): Lease {
    const { desktops, member } = place;
    const { host } = member;
    const live = { id: desktop.id, ...(host && { host: host.name }) };
    this.#leased.set(desktop.id, live);
    const evaluator = this.evaluator(async (request) => {
      const [{ answer }, { Guest }] = await Promise.all([
        import('./guest/answer.ts'),
        import('./guest/guest.ts'),
      ]);
      return answer(request, new Guest(desktop, (argv, limits) => container.execute(argv, limits)));
    }, desktops);
    desktop.evaluate = (job) => evaluator.run(job);
    const interrupt = () => void desktops.remove(container);
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    return {
      desktop,
      show: (activity) => Object.assign(live, activity),
      async explain(error) {
        if (!(error instanceof DesktopLostError) || signal?.aborted) return error;
        if (host && (await host.hasLost(desktops))) return new HostLostError(host.name, host.fault);
        return container.probe.lost ? container.explain(error) : error;
      },
      [Symbol.asyncDispose]: async () => {
        signal?.removeEventListener('abort', interrupt);
        this.#leased.delete(desktop.id);
        await evaluator.close();
        await desktops.give(container, recycle && !signal?.aborted && !desktop.health.exceeded);
        this.#leave(place);
      },
    };
  }

  /** Callers are served in order, since only the first of them looks for a place. */
  async #takePlace(signal: AbortSignal | undefined): Promise<Place> {
    await this.#turn.take(signal);
    try {
      for (;;) {
        if (this.#closed) throw new DesktopLostError('The pool of desktops is closed.');
        const [place] = this.#members
          .map((member) => ({ member, desktops: member.desktops() }))
          .filter((one): one is Place => one.member.leases < (one.desktops?.size ?? 0))
          .sort((a, b) => a.member.leases / a.desktops.size - b.member.leases / b.desktops.size);
        if (place) {
          place.member.leases += 1;
          return place;
        }
        await this.#untilChanged(signal);
      }
    } finally {
      this.#turn.give();
    }
  }

  async #untilChanged(signal: AbortSignal | undefined): Promise<void> {
    const left = (this.#hostlessSince ?? Infinity) + this.#patienceMs - performance.now();
    if (left <= 0) {
      const faults = this.#members.map(({ host }) => host?.fault);
      const minutes = Math.ceil(this.#patienceMs / 60_000);
      throw new UserError([`No container host has worked for ${minutes} min.`, ...faults].join('\n'));
    }
    const timer = Number.isFinite(left) ? setTimeout(() => this.#events.emit('change'), left) : undefined;
    await once(this.#events, 'change', { signal }).catch(() => {});
    clearTimeout(timer);
    signal?.throwIfAborted();
  }

  #leave({ member }: Place): void {
    member.leases -= 1;
    this.#events.emit('change');
  }

  #find(id: string): Container {
    const all = this.#members.flatMap((member) => member.desktops()?.containers ?? []);
    const container = all.find((candidate) => candidate.id === id);
    if (!container) throw new UserError(`There is no desktop ${id}.`);
    return container;
  }
}
