import { expect, test } from 'vitest';
import { gradeEpisode } from './episode.ts';
import { evidenceOf, verifierOf } from './testing.ts';

const verifier = verifierOf({ kind: 'text-equals', text: 'right' });

test.for([
  [undefined, 'right', 'stopped', 'pass'],
  [undefined, 'right', 'out-of-steps', 'pass'],
  [undefined, 'right', 'gave-up', 'fail'],
  ['No printer.', 'right', 'gave-up', 'pass'],
  ['No printer.', 'right', 'stopped', 'fail'],
  ['No printer.', 'right', 'out-of-steps', 'fail'],
  ['No printer.', 'damaged', 'gave-up', 'fail'],
])('infeasible %s, state %s, ending %s: %s', ([infeasible, text, ending, status]) => {
  const outcome = gradeEpisode(
    { verifier, infeasible },
    { start: evidenceOf(''), end: evidenceOf(text) },
    ending,
  );
  expect(outcome).toMatchObject({ status, score: status === 'pass' ? 1 : 0 });
});
