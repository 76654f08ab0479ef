import { GCProfiler, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export const MEGABYTE = 1_000_000;

/** The bytes that this process still needs: objects and buffers. */
export function liveBytes(): number {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  // Buffers are freed only after the collection that found them dead.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** The most that was left after any collection during `work`, above what was live before it. It errs upwards. */
export async function peakBytesOf(work: () => Promise<unknown>): Promise<number> {
  const before = liveBytes();
  const profiler = new GCProfiler();
  profiler.start();
  await work();
  const { heapUsed, external } = process.memoryUsage();
  const left = profiler
    .stop()
    .statistics.map(({ afterGC: { heapStatistics: heap } }) => heap.usedHeapSize + heap.externalMemory);
  return left.reduce((most, bytes) => Math.max(most, bytes), heapUsed + external) - before;
}
