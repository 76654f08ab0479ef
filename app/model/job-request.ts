import { z } from 'zod';
import { JOB_LIMITS } from './job-record.ts';
import { evolveRequest } from './requests/evolve.ts';
import { apps, from, name, seed, yes } from './requests/fields.ts';
import { generateRequest } from './requests/generate.ts';
import { poolRequest } from './requests/pool.ts';
import { regradeRequest } from './requests/regrade.ts';

const training = {
  minutes: z.number().positive().max(JOB_LIMITS.minutes).optional(),
  seed,
  /** Fields of `trainSettingsSchema`. */
  settings: z.record(z.string(), z.unknown()).optional(),
};

export const jobRequestSchema = z.discriminatedUnion('kind', [
  generateRequest,
  evolveRequest,
  regradeRequest,
  poolRequest,
  z.strictObject({ kind: z.literal('prove'), task: name, version: z.int().min(1).optional(), yes }),
  z.strictObject({
    kind: z.literal('rollout'),
    /** `reference`, `noop`, a checkpoint, a run, or the absolute path of an ONNX file. */
    policy: name,
    repeat: z.int().min(1).max(JOB_LIMITS.repeat).default(1),
    yes,
  }),
  z.strictObject({
    kind: z.literal('train'),
    ...training,
    resume: name.optional(),
    branch: name.optional(),
    yes,
  }),
  z.strictObject({
    kind: z.literal('loop'),
    ...training,
    from,
    apps,
    size: z.enum(['small', 'standard']).optional(),
    yes,
  }),
]);

export type JobRequest = z.infer<typeof jobRequestSchema>;
export type JobKind = JobRequest['kind'];
export type RequestOf<Kind extends JobKind> = Extract<JobRequest, { kind: Kind }>;
