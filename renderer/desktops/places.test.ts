import { expect, test } from 'vitest';
import { type Place, seat } from './places.ts';

function wallAfter(...moments: string[][]): string[] {
  const wall = moments.reduce<Place[]>(
    (places, ids) =>
      seat(
        places,
        ids.map((id) => ({ id })),
      ),
    [],
  );
  return wall.map(({ desktop, live }) => (live ? desktop.id : `(${desktop.id})`));
}

test('a desktop keeps its place when others leave or the engine lists them in another order', () => {
  expect(wallAfter(['a', 'b', 'c'], ['c', 'b'])).toEqual(['(a)', 'b', 'c']);
});

test('a new desktop takes a free place before the wall grows', () => {
  expect(wallAfter(['a', 'b'], ['b', 'c', 'd'])).toEqual(['c', 'b', 'd']);
});

test('a recycled desktop returns to its own place, even when an earlier one is free', () => {
  expect(wallAfter(['a', 'b'], [], ['b'])).toEqual(['(a)', 'b']);
});
