import { expect, test } from 'vitest';
import type { Guard } from '../../model/verifier.ts';
import { runGuard } from '../testing.ts';

const guard: Guard = { kind: 'settings', mayChange: ['app/view/wrap', 'app/state/*'] };
const START = '[app/view]\nwrap=false\ntabs=8\n';

test('named keys and sections may change, in any layout', () => {
  expect(runGuard(guard, START, '[app/state]\nwidth=9\n\n[app/view]\ntabs = 8\nwrap=true').passed).toBe(true);
});

test.each([
  ['[app/view]\ntabs=4', 'app/view/tabs was changed.'],
  ['[app/view]\nwrap=true', 'app/view/tabs was removed.'],
  [`${START}[app/state/search]\ncase=true`, 'app/state/search/case was set.'],
])('%j fails', (end, reason) => {
  expect(runGuard(guard, START, end)).toMatchObject({ passed: false, reason });
});

test('a file that does not exist holds no settings', () => {
  const missing = { kind: 'absent', why: 'missing' } as const;
  expect(runGuard(guard, missing, '[app/view]\nwrap=true').passed).toBe(true);
  expect(runGuard(guard, START, missing).passed).toBe(false);
});
