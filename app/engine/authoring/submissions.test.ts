import { expect, test } from 'vitest';
import { EXAMPLE } from '../../generate/authoring/example.ts';
import { taskRecord, temporaryWorkspace } from '../../testing/records.ts';
import { storeSubmission } from './submissions.ts';

const first = { id: 'eggs', author: 'ada', task: EXAMPLE };
const changed = { ...first, task: { ...EXAMPLE, difficulty: 'easy' as const } };

test('a changed submission is the next version, and an equal one is not', () => {
  const workspace = temporaryWorkspace();
  expect(storeSubmission(workspace, first)).toMatchObject({
    version: 1,
    lineage: { origin: 'mcp', author: 'ada' },
  });
  expect(storeSubmission(workspace, first).version).toBe(1);
  expect(storeSubmission(workspace, { ...changed, replaces: 1 }).version).toBe(2);
  expect(workspace.tasks.get('eggs', 1).difficulty).toBe(EXAMPLE.difficulty);
});

test("a submission replaces neither another's task nor a version that its author has not seen", () => {
  const workspace = temporaryWorkspace();
  const builtIn = taskRecord({ id: 'built' });
  workspace.tasks.add({ ...builtIn, lineage: { ...builtIn.lineage, origin: 'built-in', author: 'ada' } });
  storeSubmission(workspace, first);

  expect(() => storeSubmission(workspace, { ...changed, id: 'built', replaces: 1 })).toThrow(
    'origin "built-in"',
  );
  expect(() => storeSubmission(workspace, { ...changed, author: 'bob', replaces: 1 })).toThrow(
    'submitted by ada',
  );
  expect(() => storeSubmission(workspace, changed)).toThrow('which you have not seen');
  expect(() => storeSubmission(workspace, { ...first, id: 'eggs-again' })).toThrow('under another id');
  expect(workspace.tasks.list().items.map(({ version }) => version)).toEqual([1, 1]);
});
