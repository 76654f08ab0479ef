import { z } from 'zod';
import { ROLES, STAGES } from '../../model/candidate.ts';
import { byId, page, text } from '../inputs.ts';
import { procedure, router } from '../trpc.ts';

// `byId` takes a candidate's id, or its task's.
const byJob = z.object({ job: text.optional() });
const filter = byJob.extend({
  status: z.enum(['running', 'accepted', 'rejected', 'stopped']).optional(),
  stage: z.enum(STAGES).optional(),
  ...page.shape,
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
