import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/records.ts';
import { grade, Proofdesk } from './index.ts';

test('a program generates a task, plays it with a policy of its own, and grades the evidence itself', async () => {
  await using desk = await Proofdesk.open({ workspace: temporaryFolder() });
  const stages = new Set();
  const { accepted } = await desk.generate(
    { count: 1, apps: ['editor'], seed: '1' },
    { onProgress: ({ stage }) => stages.add(stage) },
  );
  expect(stages).toContain('Proving tasks');
  const task = desk.task(accepted[0]);

  const { episodes } = await desk.rollout({ policy: 'reference' });
  const actions = (await desk.episode(episodes[0].id)).steps.map(({ action }) => action);
  const told = new Set();
  const act = ({ instruction }) => told.add(instruction) && actions.shift();
  const { outcome, steps, end, policy } = await desk.play(task.id, { name: 'mimic', act });
  expect([policy, outcome.status, [...told]]).toEqual(['mimic', 'pass', [task.instruction]]);
  const evidenceOf = ({ evidence }) =>
    Object.fromEntries(
      Object.entries(evidence).map(([key, hash]) => [key, JSON.parse(Buffer.from(desk.blob(hash)))]),
    );
  expect(grade(task.verifier, { start: evidenceOf(steps[0].before), end: evidenceOf(end) })).toEqual(outcome);

  const stop = new AbortController();
  const cancelled = desk.generate(
    { count: 500 },
    { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) },
  );
  await expect(cancelled).rejects.toThrow('enough');
});
