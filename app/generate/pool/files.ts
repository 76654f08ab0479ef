import { createHash } from 'node:crypto';
import type { SourceDocument } from '../../model/document.ts';
import { Random } from '../../model/random.ts';
import type { Task } from '../../model/task.ts';

export const HELD_OUT_SHARE = 0.3;
/** Unrelated tasks hold equal files that are shorter than this by chance. */
const MIN_TELLING_BYTES = 32;

const digest = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('base64');

/** A key for the contents of each file that a setup writes, but for tiny files and applications' hidden settings. */
export function contentsOf({ setup }: Pick<Task, 'setup'>): string[] {
  return setup.flatMap((step) => {
    if (step.do !== 'write' || step.path.includes('/.')) return [];
    const bytes = Buffer.from(step.base64, 'base64');
    return bytes.length < MIN_TELLING_BYTES ? [] : [`contents ${digest(bytes)}`];
  });
}

/** Two tasks that have any of these keys in common share a file. */
export function filesOf(task: Pick<Task, 'setup' | 'lineage'>): string[] {
  return [...task.lineage.sources.map((name) => `document ${name}`), ...contentsOf(task)];
}

/** Gives each side its own documents before any task is made, so that none is wasted. Copies stay together. */
export function divideDocuments(
  documents: readonly SourceDocument[],
  seed: string,
): Record<'training' | 'heldOut', readonly SourceDocument[]> {
  const copies = new Random(`${seed}:documents`).shuffle([
    ...Map.groupBy(documents, ({ bytes }) => digest(bytes)).values(),
  ]);
  const count = copies.length < 2 ? 0 : Math.max(1, Math.round(HELD_OUT_SHARE * copies.length));
  return { training: copies.slice(count).flat(), heldOut: copies.slice(0, count).flat() };
}
