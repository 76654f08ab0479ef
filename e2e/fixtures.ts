import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { readAddress, SERVE } from '../electron/engine.ts';

/** A real `proofdesk serve` on a workspace of its own. */
class Engine {
  readonly workspace: string;
  /** The address that signs in. */
  url = '';
  #child: ChildProcess | undefined;

  constructor(workspace: string) {
    this.workspace = workspace;
  }

  async start(): Promise<void> {
    this.#child = spawn(process.execPath, [...SERVE, '--workspace', this.workspace], {
      env: { PROOFDESK_DESKTOPS: '3', ...process.env, FORCE_COLOR: undefined },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const url = await readAddress(this.#child);
    if (!url) throw new Error('The engine did not start.');
    this.url = url;
  }

  async stop(): Promise<void> {
    const child = this.#child;
    if (child?.kill()) await once(child, 'exit');
  }
}

export const test = base.extend<{ engine: Engine }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async engine({}, provide) {
    const engine = new Engine(await mkdtemp(join(tmpdir(), 'proofdesk-e2e-')));
    try {
      await engine.start();
      await provide(engine);
    } finally {
      await engine.stop();
      await rm(engine.workspace, { recursive: true, force: true });
    }
  },
});
