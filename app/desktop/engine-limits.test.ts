import { expect, test } from 'vitest';
import { warningOfLimits } from './engine-limits.ts';

const ABLE = { MemoryLimit: true, PidsLimit: true };

test.each([
  ['Docker as root', { ...ABLE, CgroupVersion: '1' }, false],
  ['rootless Podman on cgroup v2', { ...ABLE, CgroupVersion: '2', Rootless: true }, false],
  ['rootless Podman on cgroup v1', { ...ABLE, CgroupVersion: '1', Rootless: true }, true],
  ['a kernel with no memory controller', { ...ABLE, MemoryLimit: false }, true],
])('whether %s is warned of', (_, info, isWarned) => {
  expect(warningOfLimits(info) !== undefined).toBe(isWarned);
});
