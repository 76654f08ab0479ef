import { expect, test } from 'vitest';
import { Random } from '../model/random.ts';
import { taskRecord } from '../testing/records.ts';
import { drawBatch, frontierWeight, nextPassRate } from './frontier.ts';
import { Sampler } from './sampler.ts';
import { resolveSettings } from './settings.ts';

const named = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const rated = (...parts) => new Map(parts.flatMap(([tasks, rate]) => tasks.map((task) => [task, rate])));

test.each([
  [0.5, 1],
  [0.25, 0.607],
  [0.75, 0.607],
  [0, 0.135],
  [1, 0.135],
])('a pass rate of %f weighs %f', (rate, weight) => {
  expect(frontierWeight(rate)).toBeCloseTo(weight, 3);
});

test('the first group sets a pass rate, and each later one moves it a fifth of the way', () => {
  expect(nextPassRate(undefined, 0.25, 0.2)).toBe(0.25);
  expect(nextPassRate(0.25, 1, 0.2)).toBeCloseTo(0.4, 10);
  expect(nextPassRate(0, 0.5, 0.2)).toBeCloseTo(0.1, 10);
});

test('a batch takes four fifths from the 3B best tasks, and a fifth evenly from all that are left', () => {
  const [frontier, mastered] = [named('frontier', 30), named('mastered', 178)];
  const rates = rated([frontier, 0.5], [mastered, 1]);
  const random = new Random('batches');
  const batches = Array.from({ length: 2000 }, () => drawBatch([...rates.keys()], rates, 10, random));
  const counts = batches.map((batch) => batch.filter((task) => frontier.includes(task)).length);

  expect(batches.every((batch) => new Set(batch).size === 10)).toBe(true);
  expect(Math.min(...counts)).toBe(8);
  // 22 of the 200 tasks that are left are on the frontier too.
  expect(counts.reduce((sum, count) => sum + count) / counts.length).toBeCloseTo(8 + (2 * 22) / 200, 1);
  expect(new Set(batches.flat()).size).toBe(rates.size);
});

test('the first draw is in proportion to the weights', () => {
  const rates = rated([['half'], 0.5], [['quarter'], 0.25], [['never'], 0]);
  const random = new Random('weights');
  const firsts = Array.from({ length: 8000 }, () => drawBatch([...rates.keys()], rates, 3, random)[0]);
  const share = (task) => firsts.filter((first) => first === task).length / firsts.length;
  expect(Math.abs(share('half') - 1 / 1.742)).toBeLessThan(0.02);
  expect(Math.abs(share('never') - 0.135 / 1.742)).toBeLessThan(0.02);
});

test('the sampler tries every task, in a group of four at first and of eight after that', () => {
  const tasks = named('task', 40).map((id) => taskRecord({ id }));
  const sampler = new Sampler(tasks, {}, resolveSettings(), new Random('sampler'));
  const tried = new Set();
  for (let draw = 0; draw < 120; draw++) {
    const { task, size } = sampler.next();
    expect(size).toBe(tried.has(task.id) ? 8 : 4);
    tried.add(task.id);
    sampler.record(task.id, 0);
  }
  expect(tried.size).toBe(40);
});
