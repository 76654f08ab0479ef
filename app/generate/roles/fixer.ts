import { z } from 'zod';
import type { Stage } from '../../model/candidate.ts';
import {
  CURES,
  draftSolutionSchema,
  PROOF_GUIDE,
  SCENE_GUIDE,
  sceneSchema,
  SOLUTION_GUIDE,
} from '../authoring/index.ts';
import { type Brief, describeDocument, notesOf } from './brief.ts';
import { type Ask, bullets, clip, type Complaint, type Draft, paragraphs, section } from './draft.ts';

const MAX_DETAIL_CHARACTERS = 3000;

const JOB =
  'You are the fixer. A task for an agent that uses a computer was rejected, and you mend the cause. You may ' +
  'rewrite the task and its solution. The verifier has an author of its own, who never sees the solution: you ' +
  'can only send it back. If the task cannot be mended, change nothing.';

const repairSchema = z.strictObject({
  diagnosis: z.string().max(4000),
  rewriteVerifier: z
    .boolean()
    .describe('Whether the verifier is at fault. It is also rewritten if the task changes.'),
  task: sceneSchema.optional().describe('The whole task, only if it changes.'),
  solution: draftSolutionSchema.optional().describe('The whole solution, only if it changes.'),
});

export type Repair = z.infer<typeof repairSchema>;

export interface FixerOptions {
  brief: Brief;
  draft: Draft;
  stage: Stage;
  complaints: Complaint[];
  /** The accessibility tree at the end of an episode that went wrong. */
  screen: string | undefined;
}

export function fix(ask: Ask, { brief, draft, stage, complaints, screen }: FixerOptions): Promise<Repair> {
  const cures: Partial<Record<string, string>> = CURES;
  const findings = complaints.map(({ kind, detail }) =>
    `${kind}: ${clip(detail, MAX_DETAIL_CHARACTERS)} ${cures[kind] ?? ''}`.trimEnd(),
  );
  const text = paragraphs(
    section('The task', draft.scene),
    describeDocument(brief),
    section('Its solution', draft.solution),
    section('Its verifier', draft.verifier),
    section(`What the ${stage} found`, bullets(findings)),
    section('The screen at the end of that attempt', screen),
  );
  return ask('fixer', {
    name: 'repair',
    system: paragraphs(JOB, SCENE_GUIDE, SOLUTION_GUIDE, PROOF_GUIDE, notesOf(brief.pack)),
    messages: [{ role: 'user', text }],
    // A checker that gave up would pass the relabelled task, and an agent would then be paid for giving up.
    schema: repairSchema.refine(
      ({ task }) => task?.infeasible === undefined || draft.scene.infeasible !== undefined,
      { path: ['task', 'infeasible'], message: 'A repair cannot declare a task infeasible.' },
    ),
  });
}
