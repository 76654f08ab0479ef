import { z } from 'zod';
import { parseDraft } from '../../generate/authoring/faults.ts';
import { slug } from '../../generate/authoring/fields.ts';
import { compileSubmission, type Submission, submissionSchema } from '../../generate/authoring/submission.ts';
import { UserError } from '../../model/errors.ts';
import type { Call } from './tool.ts';

/** The draft is left loose here: `take` parses it, and one copy of its schema is enough for a client's context. */
export const draftFields = {
  id: slug.describe('Your name for the task, such as sort-invoices-by-date.'),
  task: z
    .looseObject({})
    .optional()
    .describe(
      'The whole draft, as submit_task describes it. Left out, it is the last one that you gave for this id.',
    ),
  change: z
    .looseObject({})
    .optional()
    .describe('Top-level fields, such as verifier or solutions, that replace those of the last draft.'),
};

/** The last draft of each id, right or wrong, so that a repair need not send all of it again. */
export class Drafts {
  readonly #last = new Map<string, object>();

  /** Throws `DraftError` for a draft that does not compile. */
  take({ id, task, change }: z.infer<z.ZodObject<typeof draftFields>>, { author }: Call): Submission {
    const base = task ?? this.#last.get(id);
    if (!base) throw new UserError(`This connection has seen no draft of ${id}. Give all of it in \`task\`.`);
    const merged = { ...base, ...change };
    // A field that no draft has could never be taken back by a later change.
    this.#last.set(
      id,
      Object.fromEntries(Object.entries(merged).filter(([key]) => key in submissionSchema.shape)),
    );
    const draft = parseDraft(submissionSchema, merged);
    compileSubmission(draft, { origin: 'mcp', author, id });
    return draft;
  }
}
