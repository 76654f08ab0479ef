import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { solutionFaults } from '../../generate/authoring/solution.ts';
import { lintTask } from '../../generate/lint.ts';
import { taskSchema } from '../../model/task.ts';
import { packs } from '../../packs/index.ts';
import { MODEL_WRITTEN } from './testing.ts';

const files = readdirSync(MODEL_WRITTEN).filter((name) => name.endsWith('.json'));
const builtIn = packs.flatMap(({ families }) => families.map(({ name }) => name));

test('the README lists exactly the model-written tasks', () => {
  const listed = readFileSync(join(MODEL_WRITTEN, 'README.md'), 'utf8').matchAll(/^\| `([\w-]+)`/gm);
  expect(Array.from(listed, ([, id]) => `${id}.json`).sort()).toEqual(files.toSorted());
  expect(files.length).toBeGreaterThanOrEqual(10);
});

test.each(files)('%s is well formed, is marked, and is of no built-in family', (file) => {
  const task = taskSchema.parse(JSON.parse(readFileSync(join(MODEL_WRITTEN, file), 'utf8')));
  expect(lintTask(task)).toEqual([]);
  expect(solutionFaults(task.solutions, task.infeasible !== undefined)).toEqual([]);
  expect(task.lineage).toMatchObject({ origin: 'mcp', author: expect.any(String) });
  expect(builtIn).not.toContain(task.family);
});
