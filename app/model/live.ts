import type { Action } from './action.ts';

/** A desktop that is leased now, as the wall shows it. */
export interface LiveDesktop {
  /** Stays the same while a container is recycled. */
  id: string;
  task?: string;
  instruction?: string;
  policy?: string;
  step?: number;
  lastAction?: Action;
}
