import { expect, test } from 'vitest';
import { nextBlind } from './next.ts';

/** One episode a letter and two a page. A capital's verdict is still withheld. */
function listOf(letters: string) {
  const rows = letters.split('').map((id) => ({ id, blind: id === id.toUpperCase() }));
  return async (cursor: number | null) => {
    const end = (cursor ?? 0) + 2;
    return { items: rows.slice(end - 2, end), next: end < rows.length ? end : null };
  };
}

test('review moves on across pages and passes over what is already judged', async () => {
  expect(await nextBlind(listOf('ABcdE'), 'B')).toBe('E');
});

test('at the end of the list it returns to the first one that was skipped', async () => {
  expect(await nextBlind(listOf('aBCde'), 'd')).toBe('B');
});

test('the current episode is never the next', async () => {
  expect(await nextBlind(listOf('aBc'), 'B')).toBeUndefined();
});
