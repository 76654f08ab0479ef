import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { clientOf } from '../cli/connection.ts';
import { originOf, signInUrl } from '../engine/address.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { episodeRecord, proofRecord, taskRecord, temporaryFolder } from '../testing/records.ts';
import { GUEST_ROUTES } from './access.ts';
import { tryHost } from './host.ts';
import { appRouter } from './router.ts';
import { MAX_BODY_BYTES } from './server.ts';

async function start(dir = temporaryFolder()) {
  const pages = temporaryFolder();
  writeFileSync(join(pages, 'index.html'), '<title>Proofdesk</title>');
  const options = { dir, setup: defaultSetupContext(), workbench: () => Promise.resolve(pages) };
  const host = await tryHost(options);
  if (!host) throw new Error('The workspace is taken.');
  const stop = async () => host[Symbol.asyncDispose]();
  onTestFinished(stop);
  const { address, engine } = host;
  const origin = originOf(address);

  /** `fetch` would not send a Host of our choosing. */
  async function status(path: string, headers: Record<string, string> = {}, method = 'GET') {
    const [response] = (await once(get(origin + path, { headers, method }), 'response')) as [IncomingMessage];
    return response.resume().statusCode;
  }
  const bearer = { authorization: `Bearer ${address.token}` };
  return {
    address,
    origin,
    bearer,
    options,
    status,
    stop,
    api: clientOf(address),
    workspace: engine.workspace,
  };
}

test('the API, events and blobs need the token', async () => {
  const { status, bearer, workspace, address } = await start();
  const blob = `/blobs/${workspace.blobs.put('tree')}`;
  for (const path of ['/api/summary', '/api/changes', blob]) {
    expect(await status(path)).toBe(401);
    expect(await status(path, { authorization: 'Bearer wrong' })).toBe(401);
    expect(await status(path, { cookie: `proofdesk-${address.port}=` })).toBe(401);
    expect(await status(path, bearer)).toBe(200);
  }
});

test('the printed address sets a cookie for its port and drops the token', async () => {
  const { address, origin, status } = await start();
  const { headers } = await fetch(signInUrl(address), { redirect: 'manual' });
  expect(headers.get('location')).toBe('/');
  const [cookie = '', ...attributes] = headers.get('set-cookie')?.split('; ') ?? [];
  expect(cookie).toBe(`proofdesk-${address.port}=${address.token}`);
  expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Strict']));
  expect(await status('/api/summary', { cookie: `theme=dark; ${cookie}`, origin })).toBe(200);
  expect(await status('/?token=wrong')).toBe(401);
  const remote = await fetch(`${signInUrl(address)}&engine=lab`, { redirect: 'manual' });
  expect(remote.headers.get('location')).toBe('/?engine=lab');

  const page = await fetch(`${origin}/episodes/episode-1`);
  expect(await page.text()).toContain('Proofdesk');
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
});

test('a foreign Host or Origin is refused even with the token', async () => {
  const { status, bearer } = await start();
  expect(await status('/api/summary', { ...bearer, host: 'localhost.example' })).toBe(403);
  expect(await status('/', { host: 'localhost.example' })).toBe(403);
  expect(await status('/api/summary', { ...bearer, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await status('/api/summary', { ...bearer, 'sec-fetch-site': 'same-site' })).toBe(403);
});

test('a screen needs the token, our own origin and a live desktop', async () => {
  const { address, bearer } = await start();
  const refusal = async (headers: Record<string, string>) =>
    String(await once(new WebSocket(`ws://127.0.0.1:${address.port}/vnc/gone`, { headers }), 'error'));
  expect(await refusal({})).toContain('401');
  expect(await refusal({ ...bearer, origin: 'http://localhost.example' })).toContain('403');
  expect(await refusal(bearer)).toContain('404');
});

test('every route and socket refuses a missing token, a foreign Origin and a foreign Host, at any port', async () => {
  const { status, bearer, address } = await start();
  // oxlint-disable-next-line no-underscore-dangle -- tRPC lists its routes nowhere else.
  const routes = Object.keys(appRouter._def.procedures).map((path) => `/api/${path}`);
  const others = [
    `/blobs/${'0'.repeat(64)}`,
    '/blobs/checkpoint.tar',
    '/vnc/gone',
    '/remote/sample/api/summary',
    '/remote/sample/vnc/gone',
  ];
  const upgrade = { connection: 'upgrade', upgrade: 'websocket' };
  const attempts = [
    [{}, 401],
    [{ authorization: `Bearer ${address.token.slice(1)}` }, 401],
    [{ ...bearer, origin: 'http://localhost.example' }, 403],
    [{ ...bearer, origin: 'null' }, 403],
    [{ ...bearer, host: `localhost.example:${address.port}` }, 403],
  ] as const;
  const answered = [];
  for (const path of [...routes, ...others])
    for (const [headers, refusal] of attempts)
      for (const [method, more] of [
        ['GET', {}],
        ['POST', {}],
        ['GET', upgrade],
      ] as const)
        if ((await status(path, { ...headers, ...more }, method)) !== refusal)
          answered.push([method, path, headers, more]);
  expect(routes.length).toBeGreaterThan(100);
  expect(answered).toEqual([]);
  // As through an SSH tunnel.
  expect(await status('/api/summary', { ...bearer, host: 'localhost:1', origin: 'http://localhost:1' })).toBe(
    200,
  );
});

test('a body past the limit is refused', async () => {
  const { origin, bearer } = await start();
  const headers = { ...bearer, 'content-type': 'application/json' };
  const response = await fetch(`${origin}/api/tasks.add`, {
    method: 'POST',
    headers,
    body: Buffer.alloc(MAX_BODY_BYTES + 1, ' '),
  });
  expect(response.status).toBe(413);
});

test('only a screen is served with a type that a browser shows', async () => {
  const { origin, bearer, workspace } = await start();
  const typeOf = async (bytes: Buffer) =>
    (await fetch(`${origin}/blobs/${workspace.blobs.put(bytes)}`, { headers: bearer })).headers.get(
      'content-type',
    );
  expect(await typeOf(Buffer.from('89504e470d0a1a0a', 'hex'))).toBe('image/png');
  expect(await typeOf(Buffer.from('<h1>Notes</h1>'))).toBe('application/octet-stream');
});

test('the event stream says what changed, and lets go when its reader leaves', async () => {
  const { origin, bearer, workspace } = await start();
  const { body } = await fetch(`${origin}/api/changes`, { headers: bearer });
  let text = '';
  for await (const chunk of body ?? []) {
    text += Buffer.from(chunk).toString();
    if (text.includes('{"changed":["tasks"]}')) break;
    if (text.includes('desktops')) workspace.tasks.add(taskRecord());
  }
  expect(text).toContain('{"changed":["tasks"]}');
  await vi.waitFor(() => expect(workspace.events.listenerCount('change')).toBe(0), { timeout: 10_000 });
});

test('a task is sent with its proof and without the contents of its files', async () => {
  const { api, workspace } = await start();
  workspace.tasks.add(taskRecord());
  workspace.tasks.addProof(proofRecord());
  const task = await api.tasks.get.query({ id: 'orchard' });
  expect(task.setup).toEqual([{ do: 'write', path: '/home/user/Documents/note.txt', bytes: 5 }]);
  expect(task.proof?.verdict).toBe('proven');
  await expect(api.tasks.get.query({ id: 'meadow' })).rejects.toMatchObject({
    message: 'This workspace has no task meadow.',
    data: { code: 'NOT_FOUND' },
  });
});

test.for([
  [{ kind: 'rollout', policy: 'noop', repeat: 1 }, { episodes: [{ id: 'episode-1', outcome: 'pass' }] }],
  [{ kind: 'regrade' }, { flips: [{ episode: 'episode-1', new: { outcome: 'pass' } }] }],
] as const)('the verdicts of %j leave only through a call that records it', async ([request, value]) => {
  const { api, workspace } = await start();
  workspace.episodes.add(episodeRecord());
  const { id } = workspace.jobs.create(request);
  workspace.jobs.succeed(id, { kind: request.kind, value });
  const seen = [
    await api.jobs.get.query({ id }),
    await api.jobs.list.query(),
    await api.episodes.list.query(),
  ];
  expect(JSON.stringify(seen)).not.toContain('pass');
  expect(JSON.stringify(await api.jobs.result.mutate({ id }))).toContain('pass');
  const { labels } = await api.labels.add.mutate({ episode: 'episode-1', verdict: 'pass' });
  expect(labels).toMatchObject([{ sawVerdict: true }]);
});

test('one engine owns a workspace, and the next keeps its token and its labels', async () => {
  const dir = temporaryFolder();
  const first = await start(dir);
  expect(statSync(join(dir, 'engine.json')).mode & 0o777).toBe(0o600);
  expect(await tryHost(first.options)).toBeUndefined();
  first.workspace.episodes.add(episodeRecord());
  await first.api.labels.add.mutate({ episode: 'episode-1', verdict: 'fail' });
  await first.stop();

  const second = await start(dir);
  expect(second.address.token).toBe(first.address.token);
  const { labels } = await second.api.episodes.get.query({ id: 'episode-1' });
  expect(labels).toMatchObject([{ verdict: 'fail', sawVerdict: false }]);
});

async function withGuest() {
  const started = await start();
  const { url } = await started.api.review.invite.mutate({ name: 'reviewer-1' });
  const token = new URL(url).searchParams.get('token') ?? '';
  const guest = clientOf({ port: started.address.port, token });
  return { ...started, url, token, guest, headers: { authorization: `Bearer ${token}` } };
}

test('a guest is refused every route that is not listed, and every screen and remote engine', async () => {
  const { origin, address, headers, status, workspace } = await withGuest();
  // oxlint-disable-next-line no-underscore-dangle -- tRPC lists its routes nowhere else.
  const routes = Object.entries(
    appRouter._def.procedures as unknown as Record<string, { _def: { type: string } }>,
  );
  const answered = [];
  for (const [
    path,
    {
      _def: { type },
    },
  ] of routes) {
    const post = type === 'mutation' && { method: 'POST', body: '{}' };
    const response = await fetch(`${origin}/api/${path}`, {
      headers: { ...headers, 'content-type': 'application/json' },
      ...post,
    });
    // A stream has begun before its refusal is known.
    const unlisted = type === 'subscription' && !GUEST_ROUTES.has(path);
    const refused = unlisted ? (await response.text()).includes('FORBIDDEN') : response.status === 403;
    if (!refused) answered.push(path);
    if (!response.bodyUsed) await response.body?.cancel();
  }
  expect(routes.length).toBeGreaterThan(2 * GUEST_ROUTES.size);
  expect(new Set(answered)).toEqual(GUEST_ROUTES);

  expect(await status(`/blobs/${workspace.blobs.put('screen')}`, headers)).toBe(200);
  for (const path of ['/remote/lab/api/summary', '/vnc/gone', '/remote/lab/vnc/gone']) {
    expect(await status(path, headers)).toBe(403);
    const socket = new WebSocket(`ws://127.0.0.1:${address.port}${path}`, { headers });
    expect(String(await once(socket, 'error'))).toContain('403');
  }
});

test('a guest lands on Review, is always themselves, and is out once revoked', async () => {
  const { api, guest, url, token, headers, status, workspace } = await withGuest();
  expect((await fetch(url, { redirect: 'manual' })).headers.get('location')).toBe('/#/review');
  expect(await guest.summary.query()).toMatchObject({ guest: true, reviewer: { name: 'reviewer-1' } });
  const stored = ['', '-wal']
    .map((end) => readFileSync(join(workspace.dir, `proofdesk.sqlite${end}`), 'latin1'))
    .join('');
  expect([stored.includes('reviewer-1'), stored.includes(token)]).toEqual([true, false]);

  workspace.tasks.add(taskRecord());
  workspace.episodes.add(episodeRecord());
  await api.review.rename.mutate({ name: 'reviewer-2' });
  const { reviewer } = await api.summary.query();
  expect(reviewer.name).toBe('reviewer-2');
  const { id: queue } = await api.review.draw.mutate({ kind: 'sample', size: 2 });
  await guest.review.label.mutate({ queue, episode: 'episode-1', verdict: 'fail', reviewer });
  await guest.review.end.mutate({ queue, reviewer });
  expect(workspace.labels.of('episode-1')).toMatchObject([{ reviewer: { name: 'reviewer-1' } }]);
  expect(await api.episodes.get.query({ id: 'episode-1' })).toMatchObject({ blind: true });

  await api.review.revoke.mutate({ name: 'reviewer-1' });
  await api.review.invite.mutate({ name: 'reviewer-1' });
  expect([await status('/api/summary', headers), await status(`/?token=${token}`)]).toEqual([401, 401]);
});
