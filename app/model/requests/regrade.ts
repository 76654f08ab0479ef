import { z } from 'zod';
import { name, yes } from './fields.ts';

export const regradeRequest = z.strictObject({
  kind: z.literal('regrade'),
  task: name.optional(),
  /** The version of `task` to grade with, in place of its newest. */
  version: z.int().min(1).optional(),
  dryRun: z.boolean().optional(),
  /** Replays an episode that lacks evidence. */
  replay: z.boolean().optional(),
  /** Lets a version that is not proven replace the outcomes of one that is. */
  unproven: z.boolean().optional(),
  yes,
});
