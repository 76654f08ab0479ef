import { _electron as electron, expect } from '@playwright/test';
import { PROJECT } from '../app/setup/folders.js';
import { findElectron, windowObstacle } from '../scripts/electron-binary.ts';
import { test } from './fixtures.ts';

const executablePath = findElectron();
const obstacle = executablePath
  ? windowObstacle()
  : "Electron's binary is not installed; `npx install-electron` downloads it.";

// The list reporter prints no reason for a skip, so the title carries it.
const title = `the Electron window shows the workbench${obstacle ? ` (skipped: ${obstacle})` : ''}`;
test.skip(obstacle !== undefined, obstacle);

test(title, async ({ engine }) => {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env as Record<string, string>;
  // The window attaches to the test's engine. One that it started itself would outlive the test.
  await using app = await electron.launch({
    executablePath,
    args: [PROJECT, '--workspace', engine.workspace],
    env,
  });
  const window = await app.firstWindow();

  await expect(window.getByRole('button', { name: 'Run the loop' })).toBeEnabled();
  expect(new URL(window.url()).origin).toBe(new URL(engine.url).origin);
  expect(await window.evaluate(() => ['require', 'process'].filter((name) => name in globalThis))).toEqual(
    [],
  );

  await window.getByRole('link', { name: 'Tasks' }).click();
  await expect(window.getByText('There are no tasks yet')).toBeVisible();
});
