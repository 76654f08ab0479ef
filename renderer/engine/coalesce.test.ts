import { expect, onTestFinished, test, vi } from 'vitest';
import { coalesce } from './coalesce.ts';

test('a burst runs once at its start and once more after the rest', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const work = vi.fn(() => Promise.resolve());
  const call = coalesce(work, 1000);

  for (let count = 0; count < 5; count++) call();
  await vi.advanceTimersByTimeAsync(999);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(work).toHaveBeenCalledTimes(2);

  call();
  expect(work).toHaveBeenCalledTimes(3);
});
