import { z } from 'zod';
import { name, seed, yes } from './fields.ts';

export const poolRequest = z.strictObject({
  kind: z.literal('pool'),
  report: z.enum(['duplicates', 'split', 'overlap']),
  /** For `split`. */
  by: z.enum(['family', 'instance']).optional(),
  heldOut: z.number().gt(0).lt(1).optional(),
  seed,
  /** For `overlap`: the absolute path of task files. Left out, the benchmark is the workspace's imported tasks. */
  benchmark: name.optional(),
  /** The absolute path of a folder that holds the sentence embedding. */
  embedding: name.optional(),
  lexical: z.boolean().optional(),
  yes,
});
