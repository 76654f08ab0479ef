import { z } from 'zod';

export const findingSchema = z.object({
  kind: z.enum([
    'setup-failed',
    'passes-untouched',
    'solution-fails',
    'unattacked',
    'unknown-option',
    'verifier-error',
  ]),
  detail: z.string(),
  /** The episode that shows it. */
  episode: z.string().optional(),
});

export const proofSchema = z.object({
  task: z.string(),
  taskVersion: z.int(),
  /** The desktop image that the trials ran on. The proof is stale on any other. */
  image: z.string(),
  verdict: z.enum(['proven', 'rejected']),
  findings: z.array(findingSchema),
  trials: z.array(z.object({ kind: z.enum(['untouched', 'solution']), episode: z.string() })),
  createdAt: z.iso.datetime(),
});

export type Finding = z.infer<typeof findingSchema>;
export type Proof = z.infer<typeof proofSchema>;
