import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../model/random.ts';
import { drawBatch } from './frontier.ts';
import { Sampler } from './sampler.ts';
import { resolveSettings } from './settings.ts';
import { drawByYield } from './yield.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const rate = fc.nat(8).map((passes) => passes / 8);
const pool = fc.array(fc.option(rate), { minLength: 1, maxLength: 60, size: 'max' }).map((rates) => ({
  tasks: rates.map((_, index) => `task-${index}`),
  rates: new Map(rates.flatMap((one, index) => (one === null ? [] : [[`task-${index}`, one]]))),
}));

test.each([
  ['Frontier Sampling', drawBatch],
  [
    'Yield Sampling',
    (tasks, rates, size, random) => drawByYield(tasks, rates, { size, groupSize: 8 }, random),
  ],
])('%s fills a batch with different tasks of the pool, alike for one seed', (_, draw) => {
  const property = fc.property(
    pool,
    fc.integer({ min: 1, max: 40 }),
    fc.nat(),
    ({ tasks, rates }, size, seed) => {
      const batch = draw(tasks, rates, size, new Random(seed));
      expect(batch).toHaveLength(Math.min(size, tasks.length));
      expect(new Set(batch).intersection(new Set(tasks)).size).toBe(batch.length);
      expect(draw(tasks, rates, size, new Random(seed))).toEqual(batch);
    },
  );
  fc.assert(property, SEEDED);
});

test('whatever happens, a sampler deals only the tasks that it has, and keeps rates among those that it was told', () => {
  const event = fc.record({
    does: fc.constantFrom('add', 'drop', 'play'),
    id: fc.nat(6).map(String),
    passed: rate,
  });
  const events = fc.array(event, { maxLength: 60, size: 'max' });
  const property = fc.property(
    fc.constantFrom('frontier', 'yield'),
    events,
    fc.nat(),
    (taskSampler, history, seed) => {
      const settings = resolveSettings({ taskSampler });
      const sampler = new Sampler([{ id: 'kept' }], {}, settings, new Random(seed));
      const told = new Map([['kept', []]]);
      for (const { does, id, passed } of history) {
        if (does === 'add') {
          sampler.add({ id });
          told.set(id, told.get(id) ?? []);
        } else if (does === 'drop') {
          sampler.drop(id);
          told.delete(id);
        }
        if (does !== 'play') continue;
        const { task, size } = sampler.next();
        expect([...told.keys()]).toContain(task.id);
        const seen = told.get(task.id);
        expect(size).toBe(
          taskSampler === 'frontier' && seen.length === 0 ? settings.firstGroupSize : settings.groupSize,
        );
        sampler.record(task.id, passed);
        seen.push(passed);
        expect(sampler.passRates.get(task.id)).toBeGreaterThan(Math.min(...seen) - 1e-9);
        expect(sampler.passRates.get(task.id)).toBeLessThan(Math.max(...seen) + 1e-9);
      }
    },
  );
  fc.assert(property, SEEDED);
});
