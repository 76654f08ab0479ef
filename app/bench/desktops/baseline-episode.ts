import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DesktopPool } from '../../desktop/pool.ts';
import type { Episode } from '../../model/episode.ts';
import type { Task } from '../../model/task.ts';
import { gradeEpisode } from '../../verify/episode.ts';
import { sourcesOf } from '../../verify/sources.ts';
import { OsworldPeer } from './peers.ts';

export interface BaselineOptions {
  /** Where it saves a PNG for each screen. */
  dir: string;
  trees: boolean;
  signal: AbortSignal;
}

/**
 * Repeats an episode's actions through the baseline, as OSWorld's runner does with no sleeps. It is lent our container,
 * setup, wait before grading and verifier, and collects evidence only at the start and the end.
 */
export async function repeatOnBaseline(
  pool: DesktopPool,
  task: Task,
  { steps, ending }: Episode,
  { dir, trees, signal }: BaselineOptions,
): Promise<{ passed: boolean; pngBytes: number }> {
  await using lease = await pool.lease({ signal });
  const { desktop } = lease;
  using peer = await OsworldPeer.start(pool, lease);
  await desktop.setUp(task.setup);
  const start = await desktop.collect(sourcesOf(task.verifier));
  let pngBytes = 0;
  async function observe(): Promise<void> {
    const png = await peer.screen();
    pngBytes += png.length;
    await writeFile(join(dir, `${randomUUID()}.png`), png);
    if (trees) await peer.tree();
  }
  await observe();
  for (const { action } of steps) {
    if (action.type === 'stop' || action.type === 'give-up') break;
    await peer.act(action);
    await observe();
  }
  await desktop.finish();
  const end = await desktop.collect(sourcesOf(task.verifier));
  return { passed: gradeEpisode(task, { start, end }, ending).status === 'pass', pngBytes };
}
