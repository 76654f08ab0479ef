import { budget } from '../readers/unreadable.ts';

const MAX_COMPARISONS = 50_000_000;
const TOO_LARGE = 'It is too large to compare.';
/** In a sequence of this length or more, difflib starts no match from an item that makes up over 1% of it. */
const POPULAR_FROM = 200;

/** The ratio of Python's `difflib.SequenceMatcher`: the longest common run, and then the same on each side of it. */
export function sequenceRatio(a: readonly string[], b: readonly string[]): number {
  const spend = budget(MAX_COMPARISONS, TOO_LARGE);
  const places = Map.groupBy(b.keys(), (index) => b[index]);
  for (const [item, indexes] of places)
    if (b.length >= POPULAR_FROM && indexes.length > Math.floor(b.length / 100) + 1) places.delete(item);

  let matched = 0;
  const pending = [{ aFrom: 0, aTo: a.length, bFrom: 0, bTo: b.length }];
  for (const { aFrom, aTo, bFrom, bTo } of pending) {
    let [inA, inB, size] = [aFrom, bFrom, 0];
    let runs = new Map<number, number>();
    for (let row = aFrom; row < aTo; row++) {
      const columns = places.get(a[row]) ?? [];
      spend(columns.length + 10);
      const longer = columns
        .filter((column) => column >= bFrom && column < bTo)
        .map((column) => [column, (runs.get(column - 1) ?? 0) + 1] as const);
      runs = new Map(longer);
      for (const [column, run] of longer)
        if (run > size) [inA, inB, size] = [row - run + 1, column - run + 1, run];
    }
    while (inA > aFrom && inB > bFrom && a[inA - 1] === b[inB - 1])
      [inA, inB, size] = [inA - 1, inB - 1, size + 1];
    while (inA + size < aTo && inB + size < bTo && a[inA + size] === b[inB + size]) size += 1;
    if (size === 0) continue;
    matched += size;
    pending.push({ aFrom, aTo: inA, bFrom, bTo: inB }, { aFrom: inA + size, aTo, bFrom: inB + size, bTo });
  }
  return a.length + b.length === 0 ? 1 : (2 * matched) / (a.length + b.length);
}

/** RapidFuzz's `ratio`, from 0 to 1: the share of characters in the longest common subsequence. */
export function characterRatio(first: string, second: string): number {
  const [a, b] = [Array.from(first), Array.from(second)];
  budget(MAX_COMPARISONS, TOO_LARGE)(a.length * b.length);
  const lengths = new Uint32Array(b.length + 1);
  for (const character of a) {
    for (let column = 1, diagonal = 0; column <= b.length; column++) {
      const above = lengths[column] ?? 0;
      lengths[column] =
        character === b[column - 1] ? diagonal + 1 : Math.max(above, lengths[column - 1] ?? 0);
      diagonal = above;
    }
  }
  return a.length + b.length === 0 ? 1 : (2 * (lengths[b.length] ?? 0)) / (a.length + b.length);
}
