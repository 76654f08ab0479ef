import type { Random } from '../model/random.ts';
import type { Task } from '../model/task.ts';
import { drawBatch, nextPassRate } from './frontier.ts';
import type { TrainSettings } from './settings.ts';

/** Deals out tasks one at a time from Frontier Sampling's batches, as desktops come free. */
export class Sampler {
  readonly #tasks: Map<string, Task>;
  readonly #rates: Map<string, number>;
  readonly #settings: TrainSettings;
  readonly #random: Random;
  #batch: string[] = [];

  constructor(
    tasks: readonly Task[],
    rates: Record<string, number>,
    settings: TrainSettings,
    random: Random,
  ) {
    this.#tasks = new Map(tasks.map((task) => [task.id, task]));
    this.#rates = new Map(Object.entries(rates));
    this.#settings = settings;
    this.#random = random;
  }

  get passRates(): Record<string, number> {
    return Object.fromEntries(this.#rates);
  }

  /** A task that joins is untried, and so has the highest weight in the next batch. */
  add(task: Task): void {
    this.#tasks.set(task.id, task);
  }

  /** The next task, and the size of its group. */
  next(): { task: Task; size: number } {
    const { frontierBatch, groupSize, firstGroupSize } = this.#settings;
    if (this.#batch.length === 0) {
      this.#batch = drawBatch([...this.#tasks.keys()], this.#rates, frontierBatch, this.#random);
    }
    const task = this.#tasks.get(this.#batch.shift() ?? '');
    if (!task) throw new RangeError('There is no task to train on.');
    return { task, size: this.#rates.has(task.id) ? groupSize : firstGroupSize };
  }

  record(task: string, passed: number): void {
    this.#rates.set(task, nextPassRate(this.#rates.get(task), passed, this.#settings.frontierAlpha));
  }
}
