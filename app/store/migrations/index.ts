import { core } from './1-core.ts';
import { waivers } from './2-waivers.ts';
import { candidates } from './3-candidates.ts';
import { gradings } from './4-gradings.ts';
import { review } from './5-review.ts';
import { agreement } from './6-agreement.ts';
import { taskLists } from './7-task-lists.ts';
import { episodeLists } from './8-episode-lists.ts';
import { runHistory } from './9-run-history.ts';
import { unrunnable } from './10-unrunnable.ts';
import { packedBlobs } from './11-packed-blobs.ts';

/**
 * Entry N takes a workspace from version N to N + 1. Add entries; never edit one that has been released.
 * Large JSON is the last column of its table, so that reading the other columns leaves its pages alone.
 */
export const migrations: readonly string[] = [
  core,
  waivers,
  candidates,
  gradings,
  review,
  agreement,
  taskLists,
  episodeLists,
  runHistory,
  unrunnable,
  packedBlobs,
];
