import { expect, test } from 'vitest';
import { recordingSetup } from '../app/testing/setup.ts';
import { runStages } from './stages.ts';

const stages = [
  { name: 'fails', run: async () => false },
  { name: 'throws', run: () => Promise.reject(new Error('No engine answers.')) },
  { name: 'passes', run: async () => true },
];

test('every stage runs, and one that fails or cannot be set up fails the whole', async () => {
  const setup = recordingSetup();
  expect(await runStages(setup, stages, [])).toBe(1);
  expect(setup.said.join('\n')).toMatch(/No engine answers[^]*FAIL +fails.*\nFAIL +throws.*\npass +passes/);
  expect(setup.said.at(-1)).toContain('npm test -- fails throws');
});

test('only the named stages run, and a misspelt name is refused', async () => {
  expect(await runStages(recordingSetup(), stages, ['passes'])).toBe(0);
  await expect(runStages(recordingSetup(), stages, ['passes', 'pases'])).rejects.toThrow(
    'no stage named pases',
  );
});
