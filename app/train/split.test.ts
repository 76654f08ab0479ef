import { expect, test } from 'vitest';
import { planFamilies, taskCounts } from './plan.ts';
import { resolveSettings } from './settings.ts';
import { splitTasks } from './split.ts';

function tasksOf(family, count) {
  return Array.from({ length: count }, (_, index) => ({
    id: `${family}/${index}`,
    family,
    // Each instruction comes twice.
    instruction: `${family} ${Math.floor(index / 2)}`,
    lineage: { wording: index < 3 ? `${family}.1` : `aside.1+${family}.4` },
  }));
}

test('a split shares no task, holds out no trained instruction, and keeps the unseen family apart', () => {
  const tasks = ['rename-file', 'new-folder', 'copy-file'].flatMap((family) => tasksOf(family, 40));
  const split = splitTasks(tasks, resolveSettings());
  const instructions = (ids) =>
    tasks.filter(({ id }) => ids.includes(id)).map(({ instruction }) => instruction);
  const all = Object.values(split).flat();
  const trained = instructions([...split.demonstrations, ...split.training]);

  expect(new Set(all).size).toBe(all.length);
  expect(split.heldOut.length).toBeGreaterThan(0);
  expect(instructions(split.heldOut).filter((instruction) => trained.includes(instruction))).toEqual([]);
  expect(all.filter((id) => id.startsWith('copy-file'))).toEqual(split.unseen);
  expect(split.demonstrations.map((id) => id.split('/')[1]).toSorted()).toEqual([
    '0',
    '0',
    '1',
    '1',
    '2',
    '2',
  ]);
});

test('too few tasks are refused, with the way to make more', () => {
  expect(() => splitTasks(tasksOf('rename-file', 2), resolveSettings())).toThrow('proofdesk generate');
});

test('a loop trains on no task of its unseen family, and names a family that does not exist', () => {
  const plan = planFamilies('standard', undefined, resolveSettings());
  expect(plan.unseenFamily).toBe('copy-file');
  expect(plan.families).not.toContain('copy-file');
  expect(() => planFamilies('standard', undefined, resolveSettings({ unseenFamily: 'pear' }))).toThrow(
    '"pear"',
  );
});

test('thirty minutes hold out at least 100 tasks', () => {
  expect(taskCounts(resolveSettings({ minutes: 30 })).heldOut).toBeGreaterThanOrEqual(100);
});

test('a misspelt or impossible setting is named', () => {
  expect(() => resolveSettings({ temprature: 1 })).toThrow('temprature');
  expect(() => resolveSettings({ groupSize: 1 })).toThrow('groupSize');
});
