import { z } from 'zod';
import { ROLES, STAGES } from '../../model/candidate.ts';
import { procedure, router } from '../trpc.ts';

const text = z.string().max(1000);
/** A candidate's id, or its task's. */
const byId = z.object({ id: text });
const byJob = z.object({ job: text.optional() });
const filter = byJob.extend({
  status: z.enum(['running', 'accepted', 'rejected', 'stopped']).optional(),
  stage: z.enum(STAGES).optional(),
  cursor: z.int().nullish(),
  limit: z.int().min(1).max(1000).optional(),
});

export const candidates = router({
  list: procedure.input(filter.default({})).query(({ ctx: { engine }, input }) => {
    if (input.job !== undefined) engine.workspace.jobs.get(input.job);
    return engine.workspace.candidates.list(input);
  }),
  get: procedure.input(byId).query(({ ctx, input }) => {
    const store = ctx.engine.workspace.candidates;
    const candidate = store.get(input.id);
    return { ...candidate, roles: store.usageByRole({ id: candidate.id }) };
  }),
  /** Images are at `/blobs/HASH`. */
  transcript: procedure.input(byId.extend({ role: z.enum(ROLES).optional() })).query(({ ctx, input }) => {
    const store = ctx.engine.workspace.candidates;
    const entries = store.transcript(store.get(input.id).id);
    return entries.filter(({ role }) => role === (input.role ?? role));
  }),
  funnel: procedure.input(byJob.default({})).query(({ ctx: { engine }, input }) => {
    if (input.job !== undefined) engine.workspace.jobs.get(input.job);
    return engine.workspace.candidates.funnel(input);
  }),
});
