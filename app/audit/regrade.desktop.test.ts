import { afterAll, beforeAll, expect, test } from 'vitest';
import { draftTask } from '../generate/draft.ts';
import type { SolutionStep, Task } from '../model/task.ts';
import { setCell } from '../packs/calc/cells.ts';
import { referenceAgent } from '../policy/reference.ts';
import { runEpisode } from '../rollout/episode.ts';
import { cleanDesktop } from '../testing/documents.ts';
import { taskRecord } from '../testing/records.ts';
import { openTestServices, type TestServices } from '../testing/services.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { regrade } from './regrade.ts';

let services: TestServices;
beforeAll(async () => {
  services = await openTestServices({ size: 2 });
});
afterAll(() => services[Symbol.asyncDispose]());

const { signal } = new AbortController();
const NOTE = '/home/user/note.txt';

/** Plays the task, stores an edit of it, and regrades with replays allowed. */
async function repair(task: Task, steps: SolutionStep[], edit: Partial<Task>) {
  const { workspace } = services;
  workspace.tasks.add(task);
  const agent = referenceAgent({ steps });
  const { id } = await runEpisode(services, { task, agent, policy: 'test', purpose: 'rollout', signal });
  workspace.tasks.add({ ...task, ...edit, version: 2 });
  const run = () =>
    regrade(
      workspace,
      { signal, progress() {}, warn() {} },
      { task: task.id, desktops: async () => services },
    );
  const replays = () => workspace.episodes.list({ task: task.id, purpose: 'replay' }).items;
  return { result: await run(), run, replays, episode: () => workspace.episodes.get(id) };
}

const exists = new VerifierBuilder().entry('It exists', NOTE, 'file').build({ mayChange: ['note.txt'] });
const says = (text: string) =>
  new VerifierBuilder()
    .check('It is right', NOTE, { kind: 'text-equals', text })
    .build({ mayChange: ['note.txt'] });

test('a replay supplies missing evidence once, although a workbook is saved with other bytes each time', async () => {
  const task = draftTask(setCell, 'replay', { variety: 'basic', documents: [], desktop: cleanDesktop });
  const { result, run, replays, episode } = await repair(task, task.solutions[0]!.steps, {
    verifier: says('pears'),
  });
  expect(result).toMatchObject({
    skipped: [],
    flips: [{ new: { outcome: 'fail' }, replay: replays()[0]!.id }],
  });
  expect(episode().end!.evidence).toHaveProperty([`file:${NOTE}`]);
  expect(await run()).toMatchObject({ episodes: 1, changed: 0, skipped: [] });
  expect(replays()).toHaveLength(1);
});

test('a replay that ends otherwise is reported, and changes nothing', async () => {
  const steps: SolutionStep[] = [{ do: 'script', script: `date +%N > ${NOTE}` }];
  const { result, episode } = await repair(taskRecord({ id: 'clock', verifier: exists }), steps, {
    verifier: says('pears'),
  });
  expect(result).toMatchObject({
    episodes: 0,
    skipped: [{ why: 'replay-diverged', detail: expect.stringContaining(`${NOTE} differs at the end`) }],
  });
  expect(episode()).toMatchObject({ taskVersion: 1, outcome: { status: 'pass' } });
});

test('new steps before grading are run on a replay', async () => {
  const steps: SolutionStep[] = [{ do: 'script', script: 'echo pears > /tmp/draft' }];
  const { result } = await repair(taskRecord({ id: 'unsaved', verifier: says('pears') }), steps, {
    beforeGrading: [{ do: 'run', argv: ['cp', '/tmp/draft', NOTE] }],
  });
  expect(result).toMatchObject({
    skipped: [],
    flips: [{ old: { outcome: 'fail' }, new: { outcome: 'pass' } }],
  });
});
