import { z } from 'zod';
import { desktopPath } from './paths.ts';
import { verifierSchema } from './verifier.ts';

export const TASK_FORMAT = 1;

const argv = z.array(z.string()).min(1);

export const setupStepSchema = z.discriminatedUnion('do', [
  /** Parent folders are made as needed. */
  z.strictObject({ do: z.literal('write'), path: desktopPath, base64: z.base64() }),
  z.strictObject({ do: z.literal('folder'), path: desktopPath }),
  z.strictObject({ do: z.literal('run'), argv }),
  /** Starts an application, and waits for a window whose title contains `window`. */
  z.strictObject({ do: z.literal('launch'), argv, window: z.string().min(1) }),
]);

const match = z.strictObject({
  role: z.string().optional(),
  name: z.string().optional(),
  state: z.string().optional(),
});

/** Finds an element in the accessibility tree. Fields match exactly; `nth` counts matches from 0. */
export const selectorSchema = match.extend({ within: match.optional(), nth: z.int().min(0).optional() });

export const solutionStepSchema = z.discriminatedUnion('do', [
  z.strictObject({ do: z.enum(['click', 'double-click', 'right-click']), target: selectorSchema }),
  z.strictObject({ do: z.literal('key'), keys: z.string().min(1) }),
  z.strictObject({ do: z.literal('type'), text: z.string().min(1) }),
]);

export const lineageSchema = z.strictObject({
  /** `written` is for a task file that no proposer made. */
  origin: z.enum(['built-in', 'written']),
  seed: z.string(),
  /** Which of the family's phrasings the instruction uses. */
  wording: z.string(),
  /** Names of the user's documents that the task was made from. */
  sources: z.array(z.string()),
  parents: z.array(z.string()),
});

export const taskSchema = z.strictObject({
  format: z.literal(TASK_FORMAT),
  id: z.string().regex(/^[\w.-]{1,120}$/, 'may hold only letters, digits, ".", "_" and "-"'),
  version: z.int().min(1),
  pack: z.string().min(1),
  family: z.string().min(1),
  instruction: z.string().min(1).max(10_000),
  difficulty: z.enum(['easy', 'medium', 'hard']),
  maxSteps: z.int().min(1).max(500),
  setup: z.array(setupStepSchema),
  verifier: verifierSchema,
  /** What the instruction leaves open, and the verifier must therefore accept. */
  freedoms: z.array(z.enum(['row-order', 'value-or-formula'])),
  solutions: z.array(z.strictObject({ steps: z.array(solutionStepSchema) })),
  lineage: lineageSchema,
});

export type SetupStep = z.infer<typeof setupStepSchema>;
export type Selector = z.infer<typeof selectorSchema>;
export type SolutionStep = z.infer<typeof solutionStepSchema>;
export type Task = z.infer<typeof taskSchema>;
export type Solution = Task['solutions'][number];
