import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../app/setup/programs.js';
import { recordingSetup, scratchFolder } from '../../app/testing/setup.ts';
import { ensureNode, isNewEnough, NODE_VERSION } from './node.js';

afterEach(() => vi.unstubAllEnvs());

/** A machine with no conda, an empty cache, and a loopback mirror that is laid out like the official one. */
async function machine(damage: { checksum?: string; status?: number } = {}) {
  const folder = scratchFolder();
  const name = `node-v${NODE_VERSION}-${process.platform}-${process.arch}`;
  mkdirSync(join(folder, name, 'bin'), { recursive: true });
  writeFileSync(join(folder, name, 'bin/node'), '#!/bin/sh\necho from the mirror\n', { mode: 0o755 });
  const archive = execFileSync('tar', ['-czf', '-', name], { cwd: folder });
  const checksum = damage.checksum ?? createHash('sha256').update(archive).digest('hex');
  const files = {
    [`/v${NODE_VERSION}/SHASUMS256.txt`]: `${'1'.repeat(64)}  ${name}.tar.xz\n${checksum}  ${name}.tar.gz\n`,
    [`/v${NODE_VERSION}/${name}.tar.gz`]: archive,
  };
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    response.writeHead(damage.status ?? (url in files ? 200 : 404)).end(files[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  for (const program of ['tar', 'gzip']) symlinkSync(findProgram([program]), join(folder, program));
  const cache = join(folder, 'cache');
  vi.stubEnv('PATH', folder);
  vi.stubEnv('PROOFDESK_CACHE', cache);
  vi.stubEnv('NODEJS_ORG_MIRROR', `http://127.0.0.1:${server.address().port}/`);
  return { cache, requests };
}

test('versions are compared as numbers', () => {
  expect(['20.20.2', '22.18.0', '24.3.0', '24.4.0', '24.16.0', '25.0.0'].filter(isNewEnough)).toEqual([
    '24.4.0',
    '24.16.0',
    '25.0.0',
  ]);
});

test('an old Node downloads a new one once, and a new Node downloads nothing', async () => {
  const { requests } = await machine();
  expect((await ensureNode(recordingSetup(), '24.16.0')).path).toBe(process.execPath);
  expect(requests).toEqual([]);
  const node = await ensureNode(recordingSetup(), '20.0.0');
  expect(execFileSync(node.path, { encoding: 'utf8' })).toBe('from the mirror\n');
  expect(await ensureNode(recordingSetup(), '20.0.0')).toEqual(node);
  expect(requests).toHaveLength(2);
});

test.each([
  [{ checksum: '0'.repeat(64) }, 'does not match its published checksum'],
  [{ status: 503 }, 'status 503'],
])('a mirror with %o leaves nothing behind, and the user is told what to do', async (damage, reason) => {
  const { cache } = await machine(damage);
  const setup = recordingSetup();
  await expect(ensureNode(setup, '20.0.0')).rejects.toThrow('Install it from');
  expect(setup.said.join('\n')).toContain(reason);
  expect(readdirSync(cache)).toEqual([]);
});
