import type { Embedder } from './embedder.ts';
import { contradict, type Gist, gistOf, keyOf } from './gist.ts';
import { reachOf } from './vectors.ts';
import { type Point, rounded, similarity, Wordings } from './wordings.ts';

export interface Instructed {
  id: string;
  instruction: string;
}

export interface Match extends Instructed {
  /** Of the two wordings, up to 1. */
  similarity: number;
}

interface Entry {
  /** The first task that was added with this gist. */
  task: Instructed;
  gist: Gist;
  point: Point | undefined;
}

/**
 * Finds tasks that ask for the same thing, of the same things. The arguments choose what is compared, so instances
 * of one family never are, and a wording is embedded only once it has something to be compared with.
 */
export class DuplicateIndex {
  readonly #embedder: Embedder;
  readonly #wordings: Wordings;
  readonly #keys = new Set<string>();
  /** By their arguments, and by their arguments with each one left out in turn. */
  readonly #byValues = new Map<string, Entry[]>();
  readonly #byFewerValues = new Map<string, Entry[]>();

  constructor(embedder: Embedder, wordings = new Wordings(embedder)) {
    this.#embedder = embedder;
    this.#wordings = wordings;
  }

  add({ id, instruction }: Instructed): void {
    const gist = gistOf(instruction);
    if (this.#keys.has(keyOf(gist))) return;
    this.#keys.add(keyOf(gist));
    const entry = { task: { id, instruction }, gist, point: undefined };
    file(this.#byValues, JSON.stringify(gist.values), entry);
    for (const fewer of withOneLeftOut(gist.values)) file(this.#byFewerValues, fewer, entry);
  }

  /** The near duplicates of an instruction, closest first. Of tasks that have one gist, the first stands for all. */
  async matches(instruction: string): Promise<Match[]> {
    const gist = gistOf(instruction);
    const { sameValues, oneMoreValue, wordingAlone } = this.#embedder.thresholds;
    const values = JSON.stringify(gist.values);
    const count = gist.values.length;
    const shelves: [Entry[] | undefined, number][] = [
      [this.#byValues.get(values), count > 0 ? sameValues : wordingAlone],
      [this.#byFewerValues.get(values), count > 1 ? oneMoreValue : wordingAlone],
      ...withOneLeftOut(gist.values).map((fewer): [Entry[] | undefined, number] => [
        this.#byValues.get(fewer),
        count > 2 ? oneMoreValue : wordingAlone,
      ]),
    ];
    const matches: Match[] = [];
    for (const [entries, threshold] of shelves) {
      if (!entries) continue;
      const point = await this.#wordings.pointOf(gist.wording);
      const reach = reachOf(threshold);
      for (const entry of entries) {
        entry.point ??= await this.#wordings.pointOf(entry.gist.wording);
        const score = similarity(point, entry.point, reach);
        if (score >= threshold && !contradict(gist, entry.gist)) {
          matches.push({ ...entry.task, similarity: rounded(score) });
        }
      }
    }
    return matches.sort((a, b) => b.similarity - a.similarity);
  }
}

function file(shelves: Map<string, Entry[]>, key: string, entry: Entry): void {
  const shelf = shelves.get(key);
  if (shelf) shelf.push(entry);
  else shelves.set(key, [entry]);
}

/** Each of these keys is as long as the list, so an instruction with more arguments must match in all of them. */
const MAX_LOOSE_VALUES = 16;

function withOneLeftOut(values: string[]): string[] {
  if (values.length > MAX_LOOSE_VALUES) return [];
  return values.map((_, index) => JSON.stringify(values.toSpliced(index, 1)));
}
