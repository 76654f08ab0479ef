import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { recordingSetup, scratchFolder } from '../../app/testing/setup.ts';
import { ensurePackages } from './packages.js';

afterEach(() => vi.unstubAllEnvs());

test(
  'packages are installed again only when the lockfile or Node has changed',
  { timeout: 120_000 },
  async () => {
    const project = scratchFolder();
    vi.stubEnv('PROOFDESK_CACHE', join(project, 'cache'));
    vi.stubEnv('npm_config_cache', join(project, 'cache', 'npm'));
    vi.stubEnv('npm_config_offline', 'true');
    mkdirSync(join(project, 'package'));
    const depend = (version: string) => {
      writeFileSync(join(project, 'package/package.json'), JSON.stringify({ name: 'part', version }));
      execFileSync('tar', ['-czf', `${version}.tgz`, 'package'], { cwd: project });
      const spec = `file:${version}.tgz`;
      const root = { dependencies: { part: spec } };
      const packages = { '': root, 'node_modules/part': { version, resolved: spec } };
      writeFileSync(join(project, 'package.json'), JSON.stringify(root));
      writeFileSync(join(project, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages }));
    };
    const installs = async (version: string) => {
      const setup = recordingSetup();
      await ensurePackages(setup, { path: process.execPath, version }, project);
      return setup.said.length > 0;
    };

    depend('1.0.0');
    expect([await installs('24.4.0'), await installs('24.16.0')]).toEqual([true, false]);
    depend('2.0.0');
    expect([await installs('24.4.0'), await installs('24.4.0')]).toEqual([true, false]);
    expect(readFileSync(join(project, 'node_modules/part/package.json'), 'utf8')).toContain('2.0.0');
    expect(await installs('26.0.0')).toBe(true);
  },
);
