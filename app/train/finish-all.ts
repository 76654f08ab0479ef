/** `Promise.all`, except that it rejects only when all have ended, so that none outlives what it borrowed. */
export async function finishAll<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
