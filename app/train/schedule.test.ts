import { expect, test } from 'vitest';
import { rateShareAt } from './schedule.ts';

test.each([
  [0, 1],
  [300, 0.55],
  [600, 0.1],
  [700, 0.1],
])('%i seconds into ten minutes, the learning rates are at %f', (seconds, share) => {
  expect(rateShareAt(seconds, { minutes: 10, finalRateShare: 0.1 })).toBeCloseTo(share, 10);
});
