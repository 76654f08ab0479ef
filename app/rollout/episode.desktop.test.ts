import { afterAll, beforeAll, expect, test } from 'vitest';
import { HOME } from '../model/paths.ts';
import { noopAgent } from '../policy/noop.ts';
import { referenceAgent } from '../policy/reference.ts';
import { taskRecord } from '../testing/records.ts';
import { openTestServices } from '../testing/services.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { runEpisode } from './episode.ts';

const NOTE = `${HOME}/Documents/note.txt`;
const task = taskRecord({
  instruction: 'Write "plums" in the note and save it.',
  setup: [
    { do: 'write', path: NOTE, base64: '' },
    { do: 'write', path: `${HOME}/Documents/other.txt`, base64: btoa('figs') },
    { do: 'launch', argv: ['mousepad', NOTE], window: 'Mousepad' },
  ],
  verifier: new VerifierBuilder()
    .check('The note says plums', NOTE, { kind: 'text-equals', text: 'plums' })
    .build({ mayChange: ['Documents/note.txt'] }),
  maxSteps: 8,
});
const write = { do: 'type', text: 'plums' };
const key = (keys) => ({ do: 'key', keys });
const doing = (...steps) => referenceAgent({ steps });

let services;
beforeAll(async () => {
  services = await openTestServices({ size: 3 });
  services.workspace.tasks.add(task);
});
afterAll(() => services[Symbol.asyncDispose]());

function play(agent, options = {}) {
  const signal = new AbortController().signal;
  return runEpisode(services, { task, agent, policy: 'test', purpose: 'rollout', signal, ...options });
}

test('an episode is stored whole, with the screen and the evidence before each action', async () => {
  const episode = await play(doing(write, key('ctrl+s')));
  expect(episode).toMatchObject({ ending: 'stopped', outcome: { status: 'pass', score: 1 } });
  expect(services.workspace.episodes.get(episode.id)).toEqual(episode);
  expect(episode.steps.map(({ action }) => action.type)).toEqual(['type', 'key', 'stop']);

  const stored = (hash) => JSON.parse(services.workspace.blobs.get(hash));
  const frames = episode.steps.map(({ before }) => before);
  const shown = frames.map(({ tree }) => stored(tree).find(({ role }) => role === 'text').text);
  const saved = frames.map(({ evidence }) =>
    Object.values(evidence)
      .map(stored)
      .find(({ kind }) => kind === 'file'),
  );
  expect(shown).toEqual(['', 'plums', 'plums']);
  expect(saved.map(({ base64 }) => atob(base64))).toEqual(['', '', 'plums']);
  expect(new Set(frames.map(({ screen }) => screen)).size).toBe(3);
});

test('nobody saves for the agent', async () => {
  expect((await play(doing(write))).outcome).toMatchObject({ status: 'fail', score: 0 });
});

test('the right result fails beside a stray file', async () => {
  const saveAs = [key('ctrl+shift+s'), key('ctrl+a'), { do: 'type', text: 'stray.txt' }, key('Return')];
  const { outcome } = await play(doing(write, key('ctrl+s'), ...saveAs));
  expect(outcome.status).toBe('fail');
  expect(outcome.checks.find(({ passed }) => !passed).reason).toContain('stray.txt');
});

test('closing the application is a failure, not an invalid episode', async () => {
  expect((await play(doing(key('alt+F4'), write))).outcome.status).toBe('fail');
});

test('an impossible action costs its step, and the step limit ends the episode', async () => {
  const episode = await play(doing(...Array(20).fill(key('Quince'))));
  expect(episode).toMatchObject({ ending: 'out-of-steps', outcome: { status: 'fail' } });
  expect(episode.steps.map(({ note }) => note)).toEqual(
    Array(8).fill('Not done: there is no key named "Quince".'),
  );
});

test('a desktop that is killed mid-episode gives invalid, and its siblings go on', async () => {
  const solution = doing(write, key('ctrl+s'));
  let turn = 0;
  const doomed = {
    async next(...seen) {
      const ours = services.pool.live().find(({ policy }) => policy === 'doomed');
      if (++turn === 2) await services.docker.getContainer(ours.id).kill();
      return solution.next(...seen);
    },
  };
  const [lost, sibling] = await Promise.all([
    play(doomed, { policy: 'doomed' }),
    play(doing(write, key('ctrl+s'))),
  ]);
  expect(lost).toMatchObject({ ending: 'broke-off', outcome: { status: 'invalid', cause: 'desktop-lost' } });
  expect(services.workspace.episodes.get(lost.id).steps).toHaveLength(2);
  expect(sibling.outcome.status).toBe('pass');
});

test('a failed setup and a policy that throws are invalid, each with its cause', async () => {
  const broken = { ...task, id: 'broken', setup: [{ do: 'run', argv: ['false'] }] };
  services.workspace.tasks.add(broken);
  expect((await play(noopAgent(), { task: broken })).outcome).toMatchObject({ cause: 'setup-failed' });
  const { outcome } = await play({ next: () => Promise.reject(new Error('out of pears')) });
  expect(outcome).toEqual({ status: 'invalid', cause: 'policy-error', detail: 'out of pears' });
});

test('an abort throws, and frees the desktop', async () => {
  const stop = new AbortController();
  const agent = {
    next() {
      stop.abort(new Error('stopped'));
      return Promise.resolve({ action: { type: 'wait', seconds: 30 } });
    },
  };
  await expect(play(agent, { signal: stop.signal })).rejects.toThrow('stopped');
  expect(services.pool.live()).toEqual([]);
});
