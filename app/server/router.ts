import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import { z } from 'zod';
import { Review } from '../audit/review.ts';
import { listApps } from '../engine/apps.ts';
import { waive } from '../generate/waive.ts';
import { episodeSchema } from '../model/episode.ts';
import { jobRequestSchema } from '../model/job-request.ts';
import { judgementSchema, type Reviewer, reviewerSchema } from '../model/label.ts';
import { findingSchema, proofSchema } from '../model/proof.ts';
import { taskSchema } from '../model/task.ts';
import { changes } from './changes.ts';
import { byId, page, text } from './inputs.ts';
import { authoring } from './routes/authoring.ts';
import { candidates } from './routes/candidates.ts';
import { viewOf } from './task-view.ts';
import { type Context, procedure, router } from './trpc.ts';

/** Left out, the reviewer is the one that `summary` names. */
const reviewed = { reviewer: reviewerSchema.optional() };

function reviewOf({ engine, owner }: Context, reviewer: Reviewer | undefined): Review {
  return new Review(engine.workspace, reviewer ?? owner);
}

const jobs = router({
  start: procedure.input(jobRequestSchema).mutation(({ ctx, input }) => ctx.engine.start(input)),
  list: procedure.input(page.default({})).query(({ ctx, input }) => ctx.engine.workspace.jobs.list(input)),
  /** Rollout and regrade results hold verdicts, so they are null here and come only from `result`. */
  get: procedure.input(byId).query(({ ctx: { engine }, input }) => {
    const job = engine.workspace.jobs.get(input.id);
    return {
      ...job,
      result:
        job.status === 'succeeded' && job.kind !== 'rollout' && job.kind !== 'regrade'
          ? engine.result(job.id)
          : null,
    };
  }),
  /** Records that the reviewer has been sent the verdicts in it. */
  result: procedure.input(byId.extend(reviewed)).mutation(({ ctx, input }) => {
    const result = ctx.engine.result(input.id);
    if (result.kind === 'rollout')
      reviewOf(ctx, input.reviewer).sentInResult(result.value.episodes.map(({ id }) => id));
    if (result.kind === 'regrade') {
      const ids = result.value.flips.flatMap(({ episode, replay }) =>
        replay ? [episode, replay] : [episode],
      );
      reviewOf(ctx, input.reviewer).sentInResult(ids);
    }
    return result;
  }),
  cancel: procedure.input(byId).mutation(({ ctx, input }) => ctx.engine.queue.cancel(input.id)),
  resume: procedure.input(byId).mutation(({ ctx, input }) => ctx.engine.queue.resume(input.id)),
});

const taskFilter = page.extend({
  pack: text.optional(),
  family: text.optional(),
  verdict: proofSchema.shape.verdict.optional(),
  search: text.optional(),
});

const tasks = router({
  list: procedure
    .input(taskFilter.default({}))
    .query(({ ctx, input }) => ctx.engine.workspace.tasks.list(input)),
  get: procedure.input(byId.extend({ version: z.int().optional() })).query(({ ctx, input }) => {
    const { workspace } = ctx.engine;
    const task = workspace.tasks.get(input.id, input.version);
    return { ...viewOf(task), proof: workspace.tasks.proof(task.id, task.version) ?? null };
  }),
  /** The whole task, as a task file holds it. */
  file: procedure
    .input(byId.extend({ version: z.int().optional() }))
    .query(({ ctx, input }) => ctx.engine.workspace.tasks.get(input.id, input.version)),
  waive: procedure
    .input(byId.extend({ kind: findingSchema.shape.kind, reason: z.string().max(10_000) }))
    .mutation(({ ctx, input: { id, ...rest } }) =>
      waive(ctx.engine.workspace, { task: id, ...rest, by: ctx.owner.name }),
    ),
  add: procedure.input(taskSchema).mutation(({ ctx, input }) => {
    const { id, version } = ctx.engine.workspace.tasks.adopt(input);
    return { id, version };
  }),
});

/** There is no filter on the outcome or the policy: either would give verdicts away. */
const episodeFilter = page.extend({
  ...reviewed,
  task: text.optional(),
  run: text.optional(),
  group: text.optional(),
  purpose: episodeSchema.shape.purpose.optional(),
});

const episodes = router({
  list: procedure
    .input(episodeFilter.default({}))
    .query(({ ctx, input }) => reviewOf(ctx, input.reviewer).list(input)),
  get: procedure
    .input(byId.extend(reviewed))
    .query(({ ctx, input }) => reviewOf(ctx, input.reviewer).episode(input.id)),
  reveal: procedure
    .input(byId.extend(reviewed))
    .mutation(({ ctx, input }) => reviewOf(ctx, input.reviewer).reveal(input.id)),
});

const labels = router({
  /** Answers with the episode, which now shows its outcome and labels. */
  add: procedure
    .input(judgementSchema.extend(reviewed))
    .mutation(({ ctx, input: { reviewer, ...judgement } }) => reviewOf(ctx, reviewer).label(judgement)),
});

const runs = router({
  list: procedure.input(page.default({})).query(({ ctx, input }) => ctx.engine.workspace.runs.list(input)),
  get: procedure.input(byId).query(({ ctx, input }) => {
    const store = ctx.engine.workspace.runs;
    const { id, createdAt, settings } = store.get(input.id);
    return {
      id,
      createdAt,
      settings,
      metrics: store.metrics(id),
      evaluations: store.evaluations(id),
      checkpoints: store.checkpoints(id),
    };
  }),
});

/** Served at `/api`. Beside it are `/blobs/HASH` for screens and trees, and the WebSocket `/vnc/DESKTOP`. */
export const appRouter = router({
  jobs,
  tasks,
  episodes,
  labels,
  runs,
  authoring,
  candidates,
  desktops: router({ live: procedure.query(({ ctx }) => ctx.engine.live()) }),
  apps: procedure.query(() => listApps()),
  summary: procedure.query(({ ctx: { engine, owner } }) => ({
    workspace: engine.workspace.dir,
    reviewer: owner,
    tasks: engine.workspace.tasks.counts(),
    episodes: engine.workspace.episodes.count(),
    labels: engine.workspace.labels.count(),
    runs: engine.workspace.runs.count(),
  })),
  /** Server-sent events: use `httpSubscriptionLink`. */
  changes: procedure.subscription(({ ctx, signal }) => changes(ctx.engine, signal)),
});

export type AppRouter = typeof appRouter;
export type ApiInputs = inferRouterInputs<AppRouter>;
export type ApiOutputs = inferRouterOutputs<AppRouter>;
