import { type DraftVerifier, draftVerifierSchema, type Scene, VERIFIER_GUIDE } from '../authoring/index.ts';
import { notesOf } from './brief.ts';
import { type Ask, bullets, paragraphs, section } from './draft.ts';

const JOB =
  'You are the author of a verifier. You get a task for an agent that uses a computer, and write the checks that ' +
  'decide whether it was done. Work out the right result yourself, from the instruction and the setup. ' +
  'Paths are absolute or relative to /home/user. Accept each of the `freedoms` that the task declares.';

export interface Revision {
  verifier: DraftVerifier;
  problems: string[];
}

/** It is given no solution, so that it checks the goal and not one way of reaching it. */
export function writeVerifier(ask: Ask, scene: Scene, revision?: Revision): Promise<DraftVerifier> {
  const text = paragraphs(
    section('The task', scene),
    section('Your earlier verifier, for a task that may have changed since', revision?.verifier),
    section('What was wrong', revision && bullets(revision.problems)),
    'Write the whole verifier.',
  );
  return ask('verifier', {
    name: 'verifier',
    system: paragraphs(JOB, VERIFIER_GUIDE, notesOf(scene.setup.pack)),
    messages: [{ role: 'user', text }],
    schema: draftVerifierSchema,
  });
}
