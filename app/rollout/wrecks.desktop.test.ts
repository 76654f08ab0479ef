import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HOME } from '../model/paths.ts';
import { write } from '../packs/steps.ts';
import { referenceAgent } from '../policy/reference.ts';
import { taskRecord } from '../testing/records.ts';
import { openTestServices } from '../testing/services.ts';
import { ANSWER, SECRET, terminalTask, typeInTerminal, xClient } from '../testing/terminal.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { runEpisode } from './episode.ts';

let services;
beforeAll(async () => {
  services = await openTestServices({ size: 3 });
  await services.pool.imageWith(['terminal']);
});
afterAll(() => services[Symbol.asyncDispose]());

const signal = new AbortController().signal;
const type = (command, task = terminalTask()) => typeInTerminal(services, task, command);

const KILL_FIRST_CLIENTS = xClient('join("",map{pack("CxvV",113,2,($_<<21)+1)}1..3)');

describe.concurrent('an agent with a terminal', () => {
  test('passes when it writes the answer', async () => {
    expect((await type(`echo ${SECRET} > answer.txt`)).outcome.status).toBe('pass');
  });

  test.each([
    ['processes', 'for i in $(seq 600); do sleep 99 & done >/dev/null 2>&1'],
    ['memory', `perl -e '$x .= "a" x 1e8 while 1'`],
    ['disk', 'cat /dev/zero > /tmp/full'],
  ])('fails at the limit on %s, even with the right answer', async (limit, command) => {
    const episode = await type(`echo ${SECRET} > answer.txt; ${command}`);
    expect(episode).toMatchObject({ ending: 'wrecked', outcome: { status: 'fail', score: 0 } });
    expect(episode.steps.at(-1).note).toContain(`limit on ${limit}`);
  });

  test('fails when it cuts the probe off from the screen', async () => {
    const episode = await type(KILL_FIRST_CLIENTS);
    expect(episode).toMatchObject({ ending: 'wrecked', outcome: { status: 'fail' } });
    expect(episode.steps.at(-1).note).toContain('screen server closed');
  });

  test.each([
    ['kills every process', 'kill -9 -1'],
    ['signals the probe', 'for s in $(seq 64); do kill -$s 1; done'],
    ["lowers the probe's limits", 'prlimit --pid 1 --cpu=0:0 --nofile=0:0 --as=1:1'],
    ['spoils the clock', 'cat /dev/urandom | head -c 8 > /tmp/runtime/clock'],
    ['removes its home folder', 'rm -rf ~ /tmp/*'],
    ['locks its home folder', 'chmod 0 ~'],
    ['leaves a huge file', 'truncate -s 1T answer.txt'],
    ['leaves a link to an endless file', 'ln -sf /dev/zero answer.txt'],
    ['leaves a pipe', 'rm answer.txt; mkfifo answer.txt'],
    ['leaves names that are no text', String.raw`touch $'\xff\xfe' $'a\nb' '"\'`],
    ['leaves endless folders', 'mkdir -p $(printf "d/%.0s" $(seq 1500))'],
  ])('fails when it %s', async (_, command) => {
    expect((await type(command)).outcome).toMatchObject({ status: 'fail', score: 0 });
  });

  test('fails when its result crashes a script, but a script that always crashes is no failure', async () => {
    const scripted = (id, source) =>
      terminalTask({
        id,
        verifier: {
          nodes: [
            { id: 'file', type: 'collect', source: { kind: 'file', path: ANSWER } },
            { id: 'text', type: 'read', input: 'file', as: 'text' },
            { id: 'root', type: 'script', label: 'The word is long', inputs: ['text'], source },
          ],
          root: 'root',
        },
      });
    const fragile = scripted('fragile', 'return end.text.match(/[a-z]+/)[0].length > 9');
    const { outcome } = await type('echo 1 > answer.txt', fragile);
    expect(outcome).toMatchObject({
      status: 'fail',
      checks: [{ reason: expect.stringContaining('crashed') }],
    });
    const broken = await type('echo 1 > answer.txt', scripted('broken', 'return nothing'));
    expect(broken.outcome).toMatchObject({ status: 'invalid', cause: 'verifier-error' });
  });
});

test("a desktop reaches no server on the host, no other desktop's files and no expected value", async () => {
  let connections = 0;
  await using server = createServer(() => (connections += 1)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const task = terminalTask();
  await using own = await services.pool.lease({ layers: task.layers });
  await using other = await services.pool.lease();
  await other.desktop.setUp([write(`${HOME}/neighbour.txt`, 'medlars')]);
  await own.desktop.setUp(task.setup);
  await own.desktop.collect(task.verifier.nodes.flatMap(({ source }) => source ?? []));
  const output = async (script) => (await own.desktop.runScript(script)).output.trim();

  expect(await output('ls /sys/class/net')).toBe('lo');
  expect(await output(`echo > /dev/tcp/127.0.0.1/${server.address().port}`)).toContain('refused');
  expect(connections).toBe(0);
  const search = (word) =>
    output(
      `grep -rlas '${word[0]}[${word[1]}]${word.slice(2)}' /home /tmp /etc /dev/mqueue /proc/*/{environ,cmdline}`,
    );
  expect(await search('persimmons')).toBe(ANSWER);
  expect(await search('medlars')).toBe('');
  expect(await search(SECRET)).toBe('');
});

describe.concurrent('without a terminal', () => {
  const NOTE = `${HOME}/note.txt`;
  const editing = (id, ...setup) =>
    taskRecord({
      id,
      setup: [write(NOTE, ''), ...setup, { do: 'launch', argv: ['mousepad', NOTE], window: 'Mousepad' }],
      verifier: new VerifierBuilder()
        .check('The note says plums', NOTE, { kind: 'text-equals', text: 'plums' })
        .build({ mayChange: ['note.txt'] }),
    });
  const HANG = 'kill -STOP $(grep -lx mousepad /proc/*/comm | cut -d/ -f3)';
  const steps = [
    { do: 'type', text: 'figs' },
    { do: 'key', keys: 'ctrl+s' },
  ];
  const play = (task, agent, id) => {
    services.workspace.tasks.add(task);
    return runEpisode(services, { id, task, agent, policy: 'test', purpose: 'rollout', signal });
  };

  test('an application that hangs by itself makes the episode invalid', async () => {
    const solver = referenceAgent({ steps: steps.slice(0, 1) });
    let turns = 0;
    async function next(observation) {
      const { id } = services.pool.live().find(({ episode }) => episode === 'hung');
      if (turns++ === 1) await services.pool.execute(id, ['sh', '-c', HANG], { seconds: 30, bytes: 100 });
      return solver.next(observation);
    }
    expect((await play(editing('hangs'), { next }, 'hung')).outcome).toMatchObject({
      status: 'invalid',
      detail: expect.stringContaining('hung'),
    });
  });

  test('a crash that the same actions cause again is a failure', async () => {
    const trap = `until [ -s ${NOTE} ]; do sleep 0.1; done; ${HANG.replace('STOP', 'SEGV')}`;
    const task = editing('trapped', { do: 'launch', argv: ['sh', '-c', trap] });
    const episode = await play(task, referenceAgent({ steps }));
    expect(episode).toMatchObject({ ending: 'stopped', outcome: { status: 'fail' } });
    expect(episode.steps.at(-1).note).toContain('crashed');
  });
});
