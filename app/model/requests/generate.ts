import { z } from 'zod';
import { JOB_LIMITS } from '../job-record.ts';
import { apps, from, seed, yes } from './fields.ts';

export const generateRequest = z.strictObject({
  kind: z.literal('generate'),
  count: z.int().min(1).max(JOB_LIMITS.count),
  apps,
  from,
  seed,
  yes,
});
