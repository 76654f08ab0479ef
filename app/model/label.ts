import { z } from 'zod';

export const reviewerSchema = z.object({
  name: z.string().trim().min(1).max(100),
  kind: z.enum(['person', 'model']),
});

export const judgementSchema = z.object({
  episode: z.string(),
  verdict: z.enum(['pass', 'fail']),
  note: z.string().max(10_000).optional(),
});

export type Reviewer = z.infer<typeof reviewerSchema>;
export type Judgement = z.infer<typeof judgementSchema>;

/** One reviewer's judgement of one episode. A change of mind is a second label. */
export interface Label extends Judgement {
  id: number;
  reviewer: Reviewer;
  /** Whether this reviewer had ever been sent the verifier's verdict, or something that implies it. */
  sawVerdict: boolean;
  createdAt: string;
}
