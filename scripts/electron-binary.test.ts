import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../app/testing/setup.ts';
import { findElectron, windowObstacle } from './electron-binary.ts';

test('Electron is found only once its download is whole', () => {
  const folder = scratchFolder();
  expect(findElectron(folder)).toBeUndefined();
  writeFileSync(join(folder, 'path.txt'), 'electron');
  expect(findElectron(folder)).toBeUndefined();
  mkdirSync(join(folder, 'dist'));
  writeFileSync(join(folder, 'dist/electron'), '');
  expect(findElectron(folder)).toBe(join(folder, 'dist/electron'));
});

test('a window needs a display, and on Linux a user other than root', () => {
  expect(windowObstacle({}, 'linux', false)).toContain('no display');
  expect(windowObstacle({ DISPLAY: ':0' }, 'linux', true)).toContain('root');
  expect(windowObstacle({ WAYLAND_DISPLAY: 'wayland-0' }, 'linux', false)).toBeUndefined();
  expect(windowObstacle({}, 'darwin', false)).toBeUndefined();
});
