import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../engine/engine.ts';
import type { Topic } from '../store/sql.ts';

export type Change = Topic | 'desktops';

const EVERYTHING: Change[] = ['tasks', 'episodes', 'labels', 'runs', 'jobs', 'settings', 'desktops'];
const INTERVAL_MS = 250;

/** Says what to fetch again, a few times a second at most. It starts with everything, to cover a lost connection. */
export async function* changes(
  engine: Engine,
  signal: AbortSignal = new AbortController().signal,
): AsyncGenerator<{ changed: Change[] }> {
  const pending = new Set(EVERYTHING);
  const note = (topic: Topic) => pending.add(topic);
  let desktops = '';
  engine.workspace.events.on('change', note);
  try {
    while (!signal.aborted) {
      const live = JSON.stringify(engine.live());
      if (live !== desktops) pending.add('desktops');
      desktops = live;
      const changed = [...pending];
      pending.clear();
      if (changed.length > 0) yield { changed };
      await sleep(INTERVAL_MS, undefined, { ref: false });
    }
  } finally {
    engine.workspace.events.off('change', note);
  }
}
