import { z } from 'zod';
import { inputActionSchema, MAX_TYPED_CHARACTERS } from '../../model/action.ts';
import { MAX_SCRIPT_CHARACTERS, selectorSchema, type Solution } from '../../model/task.ts';
import type { Fault } from './faults.ts';

/** A step with mouse or keyboard. */
export const screenStepSchema = z.discriminatedUnion('do', [
  z.strictObject({
    do: z.enum(['click', 'double-click', 'right-click']),
    target: selectorSchema.describe(
      'An element of the accessibility tree. Fields match exactly, `within` matches any ancestor, and `nth` counts matches from 0.',
    ),
  }),
  z.strictObject({
    do: z.literal('key'),
    keys: z
      .string()
      .min(1)
      .max(200)
      .describe("One chord in xdotool's names, such as ctrl+s, Return or shift+Down."),
  }),
  z.strictObject({
    do: z.literal('type'),
    text: z
      .string()
      .min(1)
      .max(MAX_TYPED_CHARACTERS)
      .describe('A newline presses Return, and a tab presses Tab.'),
  }),
  z.strictObject({
    do: z.literal('act'),
    action: inputActionSchema.describe(
      'An action in pixels of the 1280x800 screen, for what has no selector.',
    ),
  }),
]);

export const draftStepSchema = z.discriminatedUnion('do', [
  ...screenStepSchema.options,
  z.strictObject({ do: z.literal('give-up') }).describe('The last step of an infeasible task.'),
  z.strictObject({
    do: z.literal('script'),
    script: z.string().min(1).max(MAX_SCRIPT_CHARACTERS).describe('Bash. Never in the first solution.'),
  }),
]);

export const draftSolutionSchema = z.strictObject({
  steps: z
    .array(draftStepSchema)
    .min(1)
    .max(200)
    .describe('From the start of the task to its end, saving included.'),
});

export function solutionFaults(solutions: Solution[], infeasible: boolean): Fault[] {
  return solutions.flatMap(({ steps }, index) => {
    const at = `solutions[${index}].steps`;
    const faults: Fault[] = [];
    const script = steps.findIndex((step) => step.do === 'script');
    const givesUp = steps.findIndex((step) => step.do === 'give-up');
    if (index === 0 && script >= 0) {
      const message =
        'The first solution must use only mouse and keyboard, which is all that an agent has. A script may be a second one.';
      faults.push({ at: `${at}[${script}]`, message });
    }
    if (infeasible && givesUp !== steps.length - 1)
      faults.push({
        at,
        message: 'The task is infeasible, so the last step, and no other, must be give-up.',
      });
    if (!infeasible && givesUp >= 0) {
      const message = 'Giving up fails a task that can be done. Remove the step, or say why in `infeasible`.';
      faults.push({ at: `${at}[${givesUp}]`, message });
    }
    return faults;
  });
}
