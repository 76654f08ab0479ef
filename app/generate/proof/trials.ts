// The findings that a trial's own episode shows.
import type { Episode } from '../../model/episode.ts';
import type { Graded } from './graders.ts';
import type { Ledger } from './ledger.ts';
import { scoreText } from './stability.ts';

export function recordUntouched(ledger: Ledger, episode: Episode): void {
  const { outcome } = episode;
  ledger.trial('untouched', episode);
  if (outcome.status === 'invalid') recordCrash(ledger, outcome.detail, episode);
  else if (outcome.status === 'pass') ledger.find('passes-untouched', 'Doing nothing passes.', episode);
  else if (outcome.score > 0)
    ledger.find('credit-untouched', `Doing nothing scores ${scoreText(outcome)}.`, episode);
}

export function recordSolution(ledger: Ledger, kind: 'solution' | 'control', episode: Episode): void {
  const { outcome, ending, steps } = episode;
  ledger.trial(kind, episode);
  if (outcome.status === 'invalid') return recordCrash(ledger, outcome.detail, episode);
  if (outcome.status === 'pass') return;
  // Where a solution could not be carried out, a step's note says why.
  const notes = steps.filter(
    ({ action, script, note }) =>
      action.type === 'give-up' || script !== undefined || note?.startsWith('Not done'),
  );
  const reasons = [
    ...(kind === 'control' ? ['It passed once, and failed when it was run again.'] : []),
    ...(ending === 'out-of-steps' ? ['The solution has more steps than the task allows.'] : []),
    ...notes.flatMap(({ note }) => note ?? []),
    ...new Set(outcome.checks.filter(({ passed }) => !passed).map(({ reason }) => reason)),
  ];
  const { expected, found } = outcome.checks.find(({ passed }) => !passed) ?? {};
  if (expected && found) reasons.push(`Expected ${expected}; found ${found}.`);
  ledger.find('solution-fails', reasons.join(' '), episode);
}

/** Lint has said all that there is to say of a malformed verifier. */
function recordCrash(ledger: Ledger, detail: string, episode: Episode): void {
  if (!ledger.has('verifier-error')) ledger.find('verifier-error', detail, episode);
}

export function recordWobble(ledger: Ledger, episode: Episode, wobble: Graded | undefined): void {
  if (!wobble) return;
  const detail = `One state scored ${scoreText(episode.outcome)}, and ${scoreText(wobble.outcome)} when it was graded again.`;
  ledger.find('unstable', detail, episode, wobble);
}
