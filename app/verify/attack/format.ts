import type { Freedom } from '../../model/task.ts';

/** Other contents for a file that a solution changed. */
export interface Variant {
  /**
   * A `near-miss` spoils what the solution changed, and a `side-effect` what it left alone. An `equivalent` does no
   * harm. A variant with a `freedom` becomes an equivalent in a task that declares that freedom.
   */
  kind: 'near-miss' | 'side-effect' | 'equivalent';
  freedom?: Freedom;
  /** It only puts a near `value`, or one of another `form`, in a place. That may be right in a task with several answers. */
  guess?: 'value' | 'form';
  /** If it spoils one word of a row, where that word starts. */
  wordAt?: number;
  /** Says what is different, such as `line 3 is dropped`. */
  name: string;
  /** The keys of `parts` that a near miss spoils. Left out, it spoils them all. */
  parts?: string[] | undefined;
  /** Gives nothing if the variant turns out to be no different. */
  bytes(): Uint8Array | undefined;
}

export interface Comparison {
  /** Each place whose parsed content changed, with what it holds now. */
  parts: Map<string, string>;
  variants(): Variant[];
  /** An empty file may mean what was asked for, as it does where settings have defaults. */
  mayBeEmpty?: boolean;
}

export interface ChangedFile {
  path: string;
  /** Nothing for a file that is new. */
  before: Buffer | undefined;
  after: Buffer;
  freedoms: readonly Freedom[];
  /** Whether an application changes this place unasked. Such a place is no part, and is never attacked. */
  isBookkeeping: (place: string) => boolean;
}

/** Knows how a kind of file can be wrong. A pack may bring its own, which are tried before the general ones. */
export interface Format {
  name: string;
  /** Applications keep their preferences in it, so a change to it counts even among their own state. */
  holdsSettings?: boolean;
  /** Gives nothing, or throws `UnreadableError`, for a file of another format. */
  compare(file: ChangedFile): Comparison | undefined;
}

export const GUESS = { guess: 'value' } as const;
export const SLIP = { guess: 'form' } as const;

/** Every part of a change is spoilt in one way, up to this many. The first, middle and last are spoilt in all ways. */
export const MOST_PARTS = 40;

/** At most `count` items, evenly spaced, with the first and the last. */
export function spread<T>(items: readonly T[], count = 3): T[] {
  if (items.length <= count) return [...items];
  const chosen = new Set(
    Array.from({ length: count }, (_, index) => Math.round((index * (items.length - 1)) / (count - 1))),
  );
  return items.filter((_, index) => chosen.has(index));
}
