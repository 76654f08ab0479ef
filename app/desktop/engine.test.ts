import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { recordingSetup, scratchFolder } from '../testing/setup.ts';
import { firstToAnswer, userEndpoints } from './engine-discovery.ts';
import { startPrivateEngine } from './engine-private.ts';
import { ensureEngine } from './engine.ts';
import { pulledBases } from './image-bases.ts';

afterEach(() => vi.unstubAllEnvs());

/** Answers `/version` with its name, and nothing else at all. Without a path it listens on a loopback port. */
async function fakeEngine(name: string, path?: string, Os = 'linux'): Promise<string> {
  const server = createServer((request, response) => {
    if (request.url === '/version') response.end(JSON.stringify({ Os, Version: name }));
  });
  await once(server.listen(path ? { path } : { host: '127.0.0.1', port: 0 }), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return path ? `unix://${path}` : `tcp://127.0.0.1:${server.address().port}`;
}

test('the order is DOCKER_HOST, the current context, then the usual sockets', () => {
  const home = scratchFolder();
  const meta = join(home, '.docker/contexts/meta', createHash('sha256').update('colima').digest('hex'));
  mkdirSync(meta, { recursive: true });
  writeFileSync(join(home, '.docker/config.json'), '\uFEFF{"currentContext": "colima"}\r\n');
  writeFileSync(join(meta, 'meta.json'), '{"Endpoints": {"docker": {"Host": "unix:///context.sock"}}}');
  const addresses = (env: NodeJS.ProcessEnv) =>
    userEndpoints(env, 'linux', home).map(({ address }) => address);

  const all = addresses({ DOCKER_HOST: 'unix:///chosen.sock', XDG_RUNTIME_DIR: '/run/user/7' });
  expect(all.slice(0, 3)).toEqual([
    'unix:///chosen.sock',
    'unix:///context.sock',
    'unix:///var/run/docker.sock',
  ]);
  expect(all).toContain('unix:///run/user/7/podman/podman.sock');
  expect(addresses({ DOCKER_CONTEXT: 'default' })).not.toContain('unix:///context.sock');
  writeFileSync(join(home, '.docker/config.json'), '{ broken');
  expect(addresses({})[0]).toBe('unix:///var/run/docker.sock');
});

test("the user's engine comes before a running private one", async () => {
  const folder = scratchFolder();
  await fakeEngine('private', join(folder, 'docker.sock'));
  const absent = { address: `unix://${folder}/absent.sock` };
  const own = { address: await fakeEngine('own') };
  const setup = recordingSetup();
  const nameOf = async (endpoints) =>
    (await (await ensureEngine(setup, { endpoints, folder })).version()).Version;
  expect(await nameOf([absent, own])).toBe('own');
  expect(await nameOf([absent])).toBe('private');
  expect(setup.said).toEqual([]);
});

test('an engine that is passed over is named, and its address is not used again', async () => {
  const folder = scratchFolder();
  const windows = await fakeEngine('windows', undefined, 'windows');
  vi.stubEnv('DOCKER_HOST', windows);
  const setup = recordingSetup();
  const docker = await firstToAnswer(setup, [
    { address: windows, chosenBy: 'DOCKER_HOST' },
    { address: await fakeEngine('next', join(folder, 'next.sock')) },
  ]);
  expect((await docker?.version())?.Version).toBe('next');
  expect(setup.said).toEqual([expect.stringMatching(/DOCKER_HOST.*does not run Linux containers/)]);
});

test('an address of an unknown kind is refused', async () => {
  const endpoints = [{ address: 'fd://', chosenBy: 'DOCKER_HOST' }];
  await expect(firstToAnswer(recordingSetup(), endpoints)).rejects.toThrow('DOCKER_HOST is "fd://"');
});

test.runIf(process.platform === 'linux')('a cache folder too deep for sockets is refused', async () => {
  const folder = join(scratchFolder(), 'x'.repeat(70));
  await expect(startPrivateEngine(recordingSetup(), folder)).rejects.toThrow('PROOFDESK_CACHE');
});

test('a silent registry is waited for once', async () => {
  const setup = recordingSetup();
  const docker = await firstToAnswer(setup, [{ address: await fakeEngine('silent') }]);
  const [first, second] = pulledBases(['first:1', 'second:1'], 50);
  await expect(first.fetch(docker, setup)).rejects.toThrow('did not answer');
  await expect(second.fetch(docker, setup)).rejects.toThrow('out of reach');
  expect(setup.said).toEqual(['Pulling first:1.']);
});
