import type { SetupStep } from '../model/task.ts';
import { type Ready, WARM_DESKTOPS } from './host-desktops.ts';

/** A lease that is still to come. It is known by the very array of its setup. */
export interface ExpectedLease {
  setup: readonly SetupStep[];
  layers?: readonly string[] | undefined;
  recycle?: boolean | undefined;
}

interface Entry extends ExpectedLease {
  ready?: Promise<Ready | undefined>;
}

interface Source {
  /** Gives a desktop that is set up, or nothing. It never throws. */
  prepare(lease: ExpectedLease): Promise<Ready | undefined>;
  discard(ready: Ready): Promise<void>;
}

/** Keeps desktops set up for the next few of the leases that callers have announced. */
export class ExpectedLeases {
  readonly #source: Source;
  /** In the order in which they will come. */
  readonly #waiting = new Set<Entry>();

  constructor(source: Source) {
    this.#source = source;
  }

  /** Disposing withdraws those that have not come. */
  add(leases: readonly ExpectedLease[]): Disposable {
    const entries: Entry[] = leases.map(({ setup, layers, recycle }) => ({ setup, layers, recycle }));
    for (const entry of entries) this.#waiting.add(entry);
    this.#prepareSoon();
    return {
      [Symbol.dispose]: () => {
        for (const entry of entries)
          if (this.#waiting.delete(entry))
            void entry.ready?.then((ready) => ready && this.#source.discard(ready));
        this.#prepareSoon();
      },
    };
  }

  /** Strikes a lease off, and gives its desktop if one was begun. */
  claim(setup: ExpectedLease['setup'] | undefined, recycle: boolean): Entry['ready'] {
    const entry =
      setup && this.#waiting.values().find((one) => one.setup === setup && !!one.recycle === recycle);
    if (!entry) return undefined;
    this.#waiting.delete(entry);
    this.#prepareSoon();
    return entry.ready;
  }

  /** Leases that can begin at once claim their entries first. */
  #prepareSoon(): void {
    setImmediate(() => {
      for (const entry of this.#waiting.values().take(WARM_DESKTOPS))
        entry.ready ??= this.#source.prepare(entry);
    });
  }
}
