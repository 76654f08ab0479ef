// Writes fixtures/workspaces/format-N.zip for the current format: a small workspace, and what was read back from it.
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { listFiles } from '../app/setup/digest.ts';
import { migrations } from '../app/store/migrations/index.ts';
import { Workspace } from '../app/store/workspace.ts';
import { contentsOf, fillWorkspace, FROZEN_FOLDER } from '../app/testing/frozen.ts';

using folder = mkdtempDisposableSync(join(tmpdir(), 'proofdesk-frozen-'));
{
  using workspace = Workspace.open(folder.path);
  await fillWorkspace(workspace);
  writeFileSync(join(folder.path, 'contents.json'), JSON.stringify(contentsOf(workspace)));
}
const files = listFiles(folder.path).map((name) => [name, readFileSync(join(folder.path, name))] as const);
mkdirSync(FROZEN_FOLDER, { recursive: true });
// A frozen workspace is never written again.
writeFileSync(
  join(FROZEN_FOLDER, `format-${migrations.length}.zip`),
  zipSync(Object.fromEntries(files), { level: 9 }),
  {
    flag: 'wx',
  },
);
