import { expect, test } from 'vitest';
import { reportOf } from './report.ts';

test('the endings add up to the graded episodes', () => {
  const played = { side: 0, task: 'a', pack: 'editor', steps: 1, parseErrors: 0, leftOut: null };
  const entries = [
    ...['stopped', 'gave-up', 'out-of-steps', 'wrecked'].map((ending) => ({ ending, status: 'fail' })),
    { ending: 'broke-off', status: 'invalid' },
  ].map((entry) => ({ ...played, ...entry }));
  expect(reportOf(entries, 1).scores[0]).toMatchObject({
    graded: 4,
    invalid: 1,
    endings: { stopped: 1, gaveUp: 1, outOfSteps: 1, wrecked: 1 },
  });
});
