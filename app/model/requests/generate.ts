import { z } from 'zod';
import { ROLES } from '../candidate.ts';
import { chatSettingsSchema, modelName } from '../chat.ts';
import { JOB_LIMITS } from '../job-record.ts';
import { apps, from, seed, yes } from './fields.ts';

export const ROLE_LIMITS = { workers: 256, candidates: 1_000_000, fixRounds: 10, exploreTurns: 100 } as const;

/** What applies only where a model writes the tasks. */
export const roleSettingsSchema = z.strictObject({
  /** Models for single roles, in place of `model`. */
  roleModels: z.partialRecord(z.enum(ROLES), modelName).optional(),
  chat: chatSettingsSchema.optional(),
  workers: z.int().min(1).max(ROLE_LIMITS.workers).optional(),
  maxCandidates: z.int().min(1).max(ROLE_LIMITS.candidates).optional(),
  fixRounds: z.int().min(0).max(ROLE_LIMITS.fixRounds).optional(),
  exploreTurns: z.int().min(0).max(ROLE_LIMITS.exploreTurns).optional(),
});

export type RoleSettings = z.infer<typeof roleSettingsSchema>;

export const generateRequest = z.strictObject({
  kind: z.literal('generate'),
  count: z.int().min(1).max(JOB_LIMITS.count),
  apps,
  from,
  seed,
  /** Left out, tasks come from the built-in families. */
  model: modelName.optional(),
  ...roleSettingsSchema.shape,
  yes,
});
