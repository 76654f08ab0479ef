import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { openTestServices } from '../testing/services.ts';
import { removeAbandoned } from './container.ts';

const ours = (docker) =>
  docker.listContainers({ all: true, filters: { label: [`proofdesk.pid=${process.pid}`] } });

test('each lease gets a container of its own, and closing the pool leaves none', async () => {
  await using services = await openTestServices({ size: 2 });
  const { pool, docker } = services;
  let most = 0;
  const ids = await Promise.all(
    Array.from({ length: 5 }, async () => {
      await using lease = await pool.lease();
      await lease.desktop.observe();
      most = Math.max(most, pool.live().length);
      return lease.desktop.id;
    }),
  );
  expect(new Set(ids).size).toBe(5);
  expect(most).toBeLessThanOrEqual(2);
  expect(await ours(docker)).not.toEqual([]);
  await pool.close();
  expect(await ours(docker)).toEqual([]);
});

test('a desktop speaks VNC over the container engine', async () => {
  await using services = await openTestServices({ size: 1 });
  await using lease = await services.pool.lease();
  const screen = await services.pool.openScreen(lease.desktop.id);
  const [greeting] = await once(screen, 'data');
  screen.destroy();
  expect(greeting.toString()).toBe('RFB 003.008\n');
});

test('a container of ours that never started is removed once it is old, and no other is', async () => {
  await using services = await openTestServices({ size: 1 });
  const { docker, pool } = services;
  const create = (Labels) => docker.createContainer({ Image: pool.image, Labels });
  const [abandoned, foreign] = [await create({ 'proofdesk.pid': '0' }), await create({})];
  onTestFinished(() => Promise.allSettled([abandoned.remove(), foreign.remove()]));
  const exists = (container) => container.inspect().then(Boolean, () => false);

  await removeAbandoned(docker);
  expect(await exists(abandoned)).toBe(true);
  await removeAbandoned(docker, Date.now() + 3_600_000);
  expect([await exists(abandoned), await exists(foreign)]).toEqual([false, true]);
});
