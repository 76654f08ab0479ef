import type { LiveDesktop } from '../../app/model/live.ts';

/** A tile of the wall. It remembers its last desktop once that is gone. */
export interface Place {
  desktop: LiveDesktop;
  live: boolean;
}

/**
 * Desktops come and go every few seconds, so tiles belong to places: a desktop keeps its place, a recycled
 * one returns to it if it is still free, and the wall grows only when every place is taken.
 */
export function seat(places: readonly Place[], desktops: readonly LiveDesktop[]): Place[] {
  const unseated = new Map(desktops.map((desktop) => [desktop.id, desktop]));
  const next = places.map((place) => {
    const desktop = unseated.get(place.desktop.id);
    unseated.delete(place.desktop.id);
    return { desktop: desktop ?? place.desktop, live: desktop !== undefined };
  });
  for (const desktop of unseated.values()) {
    const free = next.findIndex((place) => !place.live);
    next[free < 0 ? next.length : free] = { desktop, live: true };
  }
  return next;
}
