import { expect, test } from 'vitest';
import { proofRecord, taskRecord, temporaryWorkspace } from '../testing/records.ts';
import { waive } from './waive.ts';

function rejectedFor(...kinds) {
  const workspace = temporaryWorkspace();
  workspace.tasks.add(taskRecord());
  workspace.tasks.addProof(
    proofRecord({ verdict: 'rejected', findings: kinds.map((kind) => ({ kind, detail: '' })) }),
  );
  return {
    workspace,
    waiving: (kind, reason = 'Harmless.') =>
      waive(workspace, { task: 'orchard', kind, reason, by: 'tester' }),
  };
}

test('a task trains only once every blocking finding is waived', () => {
  const { workspace, waiving } = rejectedFor('near-miss-passes', 'answer-exposed');
  expect(waiving('near-miss-passes').verdict).toBe('rejected');
  expect(workspace.tasks.proven('image-a')).toEqual([]);
  expect(waiving('answer-exposed').findings.map(({ waiver }) => waiver.reason)).toEqual([
    'Harmless.',
    'Harmless.',
  ]);
  expect(workspace.tasks.proven('image-a')).toHaveLength(1);
});

test('a waiver needs a reason and a finding that can be set aside', () => {
  const { waiving } = rejectedFor('near-miss-passes', 'solution-fails');
  expect(() => waiving('near-miss-passes', ' ')).toThrow(/needs a reason/);
  expect(() => waiving('solution-fails')).toThrow(/cannot be waived/);
  expect(() => waiving('answer-exposed')).toThrow(
    /no open answer-exposed finding. It has near-miss-passes, solution-fails/,
  );
});
