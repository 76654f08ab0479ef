import { z } from 'zod';
import { actionSchema } from './action.ts';
import { outcomeSchema } from './outcome.ts';

export const EPISODE_FORMAT = 1;

/** The SHA-256 of a blob in the workspace. */
export const blobHash = z.string().regex(/^[0-9a-f]{64}$/);

/** A desktop at one moment. Each field names a blob: a PNG, a JSON tree, and JSON evidence items by key. */
export const frameSchema = z.object({
  screen: blobHash,
  tree: blobHash,
  evidence: z.record(z.string(), blobHash),
  /** Another tool saved no screenshot of this moment, and `screen` is a picture that says so. */
  unsaved: z.literal(true).optional(),
});

export const stepSchema = z.object({
  /** What the policy saw. The first step's evidence is the starting state. */
  before: frameSchema,
  action: actionSchema,
  /** The policy's own account of the action, or the reason that the desktop refused it. */
  note: z.string().optional(),
  /** What the policy thought before it acted. */
  reasoning: z.string().optional(),
  /** The blob of a `StepContext`: exactly what the policy was given. */
  context: blobHash.optional(),
  /** How many GRPO updates the weights that chose the action had had. */
  policyVersion: z.int().min(0).optional(),
  /** The model's reply could not be read, so the action does nothing and the note says why. */
  parseError: z.literal(true).optional(),
  /** A person gave this action. */
  byPerson: z.literal(true).optional(),
  /** A solution's script, which ran before the action. */
  script: z.string().optional(),
  /** The action as another tool logged it. Where it stands for several steps, only the first has it. */
  logged: z.json().optional(),
  timing: z.object({ observeMs: z.number(), decideMs: z.number(), actMs: z.number() }),
});

export const episodeSchema = z.object({
  format: z.literal(EPISODE_FORMAT),
  id: z.string(),
  task: z.string(),
  taskVersion: z.int(),
  policy: z.string(),
  purpose: z.enum(['proof', 'rollout', 'training', 'evaluation', 'check', 'replay', 'manual', 'imported']),
  run: z.string().optional(),
  group: z.string().optional(),
  image: z.string(),
  recycled: z.boolean(),
  /** A person acted on the desktop, so the episode says nothing of its policy and is never trained on. */
  touched: z.literal(true).optional(),
  /** Another tool played and scored it, so it has neither evidence nor trees. `folder` is where it was read. */
  imported: z.object({ format: z.enum(['osworld', 'scienceboard']), folder: z.string() }).optional(),
  startedAt: z.iso.datetime(),
  durationMs: z.number(),
  steps: z.array(stepSchema),
  /** The state that was graded. An episode that broke off has none. */
  end: frameSchema.optional(),
  /** `wrecked`: the agent broke its desktop, and `end` is the last that was seen of it. */
  ending: z.enum(['stopped', 'gave-up', 'out-of-steps', 'wrecked', 'broke-off']),
  outcome: outcomeSchema,
});

/** Begins the `image` of an episode that an attached machine played. */
export const ATTACHED = 'attached:';

export const NO_EVIDENCE =
  'The episode was imported from a result folder, which holds no evidence. It cannot be stepped or regraded without a replay on the machine that played it.';

export type Frame = z.infer<typeof frameSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Episode = z.infer<typeof episodeSchema>;
export type Ending = Episode['ending'];
