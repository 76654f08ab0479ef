import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../app/setup/folders.js';
import { scratchFolder } from '../app/testing/setup.ts';

const ALLOWED = {
  'app/train/down.ts': `export { a } from '../rollout/a.ts';`,
  'app/train/sideways.ts': `export { a } from '../generate/a.ts';`,
  'app/packs/calc/own-folder.ts': `export { a } from '../train/a.ts';`,
  'app/verify/up.test.ts': `export { a } from '../train/a.ts';`,
  'renderer/home/types.ts': `export type { A } from '../../app/server/a.ts';`,
  'electron/model.ts': `export { a } from '../app/model/a.ts';`,
};

const FORBIDDEN = {
  'app/model/up.ts': `import { a } from '../store/a.ts'; a();`,
  'app/store/up-for-types.ts': `export type { A } from '../train/a.ts';`,
  'app/store/inline-type.ts': `export type A = import('../train/a.ts').A;`,
  'app/policy/compact/dynamic.ts': `await import('../../rollout/a.ts');`,
  'app/rollout/roundabout.ts': `export * from '../../app/cli/a.ts';`,
  'app/server/electron.ts': `export { app } from 'electron';`,
  'app/server/renderer.ts': `export { a } from '../../renderer/a.ts';`,
  'app/cli/testing.ts': `export { a } from '../testing/a.ts';`,
  'app/novel/unplaced.ts': `export { a } from '../model/a.ts';`,
  'renderer/home/value.ts': `export { a } from '../../app/model/a.ts';`,
  'renderer/home/still-loaded.ts': `import { type A } from '../../app/model/a.ts'; export type B = A;`,
  'electron/store.ts': `export { a } from '../app/store/a.ts';`,
};

/** Lints a project of these files with this project's own configuration. */
function lint(files: Record<string, string>) {
  const cwd = scratchFolder();
  for (const file of ['.oxlintrc.json', 'package.json', 'scripts/layers.ts'])
    cpSync(join(PROJECT, file), join(cwd, file));
  for (const [file, code] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), code);
  }
  const oxlint = join(PROJECT, 'node_modules/oxlint/bin/oxlint');
  const { status, stdout } = spawnSync(process.execPath, [oxlint, '--format=json'], {
    cwd,
    encoding: 'utf8',
  });
  const problems = JSON.parse(stdout).diagnostics.filter(({ code }) => code === 'proofdesk(layers)');
  return { status, files: problems.map(({ filename }) => filename).toSorted() };
}

test('imports that point the right way pass the linter', () => {
  expect(lint(ALLOWED)).toEqual({ status: 0, files: [] });
});

test('every import that points the wrong way fails it', () => {
  expect(lint(FORBIDDEN)).toEqual({ status: 1, files: Object.keys(FORBIDDEN).toSorted() });
});
