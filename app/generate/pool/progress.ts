import { setImmediate as breathe } from 'node:timers/promises';
import type { JobContext } from '../../model/job.ts';

const SLICE_MS = 100;

/** Goes through work that blocks the engine, and now and then lets it answer, report and be cancelled. */
export async function* withProgress<T>(
  job: JobContext,
  stage: string,
  items: readonly T[],
): AsyncGenerator<T> {
  let sliceBegan = -Infinity;
  for (const [done, item] of items.entries()) {
    if (performance.now() - sliceBegan > SLICE_MS) {
      job.progress({ stage, done, total: items.length });
      await breathe();
      job.signal.throwIfAborted();
      sliceBegan = performance.now();
    }
    yield item;
  }
}
