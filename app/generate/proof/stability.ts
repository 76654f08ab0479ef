import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome } from '../../model/outcome.ts';
import type { Graded, Grader } from './graders.ts';

const LEAST_GRADINGS = 20;
const MOST_GRADINGS = 100;
/** Quick gradings go on for this long, so that a verdict which follows the clock shows too. */
const SPAN_MS = 1500;

export function scoreText(outcome: Outcome): string {
  return outcome.status === 'invalid' ? 'no score' : String(Number(outcome.score.toPrecision(6)));
}

/** Grades one state again and again. Gives the first grading that differs from the episode's own. */
export async function findWobble(grade: Grader, first: Outcome): Promise<Graded | undefined> {
  const began = performance.now();
  for (let done = 0; done < LEAST_GRADINGS || performance.now() - began < SPAN_MS; done++) {
    const graded = await grade([]);
    if (graded && scoreText(graded.outcome) !== scoreText(first)) return graded;
    await sleep(Math.max(0, began + ((done + 1) * SPAN_MS) / MOST_GRADINGS - performance.now()));
  }
  return undefined;
}
