import { createHash } from 'node:crypto';

/** A seeded source of choices. Equal seeds give equal sequences on every machine. */
export class Random {
  readonly #seed: string;
  #block = Buffer.alloc(0);
  #blocks = 0;
  #offset = 0;

  constructor(seed: string | number) {
    this.#seed = String(seed);
  }

  /** A number from 0 up to, but never, 1. */
  next(): number {
    if (this.#offset === this.#block.length) {
      this.#block = createHash('sha256').update(`${this.#blocks++}:${this.#seed}`).digest();
      this.#offset = 0;
    }
    const value = this.#block.readUInt32BE(this.#offset);
    this.#offset += 4;
    return value / 2 ** 32;
  }

  /** A whole number from `low` to `high`, both included. */
  int(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError('There is nothing to pick from.');
    return items[this.int(0, items.length - 1)] as T;
  }

  shuffle<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, key: this.next() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  }

  /** An index, drawn in proportion to its weight. */
  weighted(weights: readonly number[]): number {
    let rest = this.next() * weights.reduce((sum, weight) => sum + weight, 0);
    const index = weights.findIndex((weight) => (rest -= weight) < 0);
    return index >= 0 ? index : weights.findLastIndex((weight) => weight > 0);
  }

  /** Up to `count` different items, each drawn by weight from those that are left. */
  drawByWeight<T>(items: readonly T[], count: number, weightOf: (item: T) => number): T[] {
    const left = [...items];
    const weights = left.map(weightOf);
    const drawn: T[] = [];
    while (drawn.length < count && left.length > 0) {
      const index = this.weighted(weights);
      weights.splice(index, 1);
      drawn.push(...left.splice(index, 1));
    }
    return drawn;
  }
}
