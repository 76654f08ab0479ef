import { core } from './1-core.ts';
import { waivers } from './2-waivers.ts';
import { candidates } from './3-candidates.ts';
import { gradings } from './4-gradings.ts';

/**
 * Entry N takes a workspace from version N to N + 1. Add entries; never edit one that has been released.
 * Large JSON is the last column of its table, so that reading the other columns leaves its pages alone.
 */
export const migrations: readonly string[] = [core, waivers, candidates, gradings];
