import { afterAll, beforeAll, expect, test } from 'vitest';
import type { SolutionStep, Task } from '../../model/task.ts';
import { packs } from '../../packs/index.ts';
import { key } from '../../packs/steps.ts';
import { ChatModels } from '../../policy/chat/model.ts';
import { referenceAgent } from '../../policy/reference.ts';
import { runEpisode } from '../../rollout/episode.ts';
import { cleanDesktop } from '../../testing/documents.ts';
import { startModelServer } from '../../testing/model-server.ts';
import { openTestServices, type TestServices } from '../../testing/services.ts';
import { draftTask } from '../draft.ts';
import { prove } from '../prove.ts';
import { evolve, type EvolveOptions, type Verdict } from './evolve.ts';
import { momentsOf } from './moments.ts';
import { confirmRebuilt } from './rebuild.ts';
import type { TaskRecord } from './records.ts';

const { signal } = new AbortController();
let services: TestServices;
let chained: Task;
const warnings: string[] = [];

/** The first draft of a family whose wording has this shape, with its first solution alone. */
function drafted(name: string, wording: RegExp, after = 0): Task {
  const family = packs.flatMap(({ families }) => families).find((one) => one.name === name);
  for (let seed = after; ; seed++) {
    const task = draftTask(family, `${name}/${seed}`, {
      variety: 'full',
      documents: [],
      desktop: cleanDesktop,
    });
    if (wording.test(task.lineage.wording)) return { ...task, solutions: task.solutions.slice(0, 1) };
  }
}

/** Plays the first steps of the solution, and then `wrong`. */
async function failed(task: Task, right: number, ...wrong: SolutionStep[]): Promise<TaskRecord> {
  const agent = referenceAgent({ steps: [...task.solutions[0].steps.slice(0, right), ...wrong] });
  const episode = await runEpisode(services, { task, agent, policy: 'scripted', purpose: 'rollout', signal });
  expect(episode.outcome.status).toBe('fail');
  return { task, passes: 0, failures: [episode.id] };
}

async function evolved(records: TaskRecord[], options: Partial<EvolveOptions> = {}) {
  const verdicts: Verdict[] = [];
  const job = { signal, progress: () => {}, warn: (message: string) => void warnings.push(message) };
  const onVerdict = (verdict: Verdict) => void verdicts.push(verdict);
  await evolve(services, job, {
    records,
    limits: { split: 5, composed: 5 },
    heldOut: [],
    onVerdict,
    ...options,
  });
  const tasks = verdicts.flatMap((one) =>
    one.result === 'proven' ? services.workspace.tasks.get(one.id) : [],
  );
  return { verdicts, tasks };
}

beforeAll(async () => {
  services = await openTestServices();
  chained = drafted('move-file', /^aside\.\d\+move-file\.1\+move-file\.1$/);
  await prove(services, chained, signal);
});
afterAll(() => services[Symbol.asyncDispose]());

test('a failure in the second goal gives a task that starts there, once, and never from a held-out task', async () => {
  // The first move, the way back, and Cut. An unknown key is refused, and so is no part of the state.
  const steps = chained.solutions[0].steps;
  const detoured = { ...chained, solutions: [{ steps: [key('NoSuchKey'), ...steps] }] };
  const record = { ...(await failed(detoured, 8, key('alt+Up'))), task: chained };
  expect((await evolved([record], { heldOut: [chained] })).verdicts).toMatchObject([{ reason: 'held-out' }]);

  const { verdicts, tasks } = await evolved([record]);
  expect(verdicts).toMatchObject([{ result: 'proven', why: expect.stringMatching(/left the solution/) }]);
  const [task] = tasks as [Task];
  const goal = chained.instruction.split(/(?:Then|After that,|Next,) m/)[1];
  expect(task).toMatchObject({
    instruction: `M${goal} It is partly done, so carry on from there. What was cut is on the clipboard.`,
    solutions: [{ steps: steps.slice(7) }],
    lineage: { origin: 'split', parents: [chained.id], splitAt: { episode: record.failures[0], step: 8 } },
  });
  expect(task.setup.slice(chained.setup.length)).toHaveLength(7);
  expect((await evolved([record])).verdicts).toMatchObject([{ reason: 'exists' }]);
  expect((await evolved([record], { adopts: () => true })).tasks).toEqual([task]);

  const { blobs, episodes } = services.workspace;
  const recorded = momentsOf(blobs, episodes.get(record.failures[0]))[2];
  expect(await confirmRebuilt(services.pool, { task, parent: chained, recorded }, signal)).toMatchObject({
    reason: 'other-state',
  });
});

test("a model's reading can move the cut to the start, where the first goal alone is the easier task", async () => {
  const server = await startModelServer((_, index) =>
    index < 3 ? { text: 'Hard to say.' } : { json: { step: 0, reason: 'It took the wrong file.' } },
  );
  const model = await new ChatModels({}, { env: {} }).open(server.model());
  const record = await failed(chained, 1);
  const unread = await evolved([record], { model });
  expect(unread.tasks).toMatchObject([{ lineage: { splitAt: { step: 1 } } }]);
  expect(warnings).toEqual([expect.stringMatching(/without the model's reading/)]);

  const { verdicts, tasks } = await evolved([await failed(chained, 2)], { model });
  expect(server.requests.at(-1)).toMatchObject({
    images: 1,
    messages: [expect.stringContaining(chained.instruction)],
  });
  expect(verdicts).toMatchObject([{ why: 'openai:scripted: It took the wrong file.' }]);
  expect(tasks).toMatchObject([
    { instruction: expect.stringMatching(/^Move "[^"]+" into the folder "[^"]+"\.$/), setup: chained.setup },
  ]);
});

test('a wrong first step in a plain task gives no copy of it', async () => {
  const plain = drafted('new-folder', /^[^+]+$/);
  await prove(services, plain, signal);
  expect((await evolved([await failed(plain, 0, key('alt+Up'))])).verdicts).toMatchObject([
    { result: 'passed-over', reason: 'nothing-easier' },
  ]);
});

test('mastered tasks of each application compose, and a chain that cannot be solved is rejected', async () => {
  const mastered = (task: Task) => ({ task, passes: 3, failures: [] });
  const plain = (name: string) => drafted(name, /^[^+]+$/);
  const families = ['delete-file', 'move-file-up', 'save-as', 'toggle-setting', 'clear-range', 'set-cell'];
  const { verdicts, tasks } = await evolved(families.map(plain).map(mastered));
  expect(verdicts.filter(({ result }) => result !== 'proven')).toEqual([]);
  expect(tasks.map(({ family }) => family).sort()).toEqual([
    'clear-range+set-cell',
    'delete-file+move-file-up',
    'save-as+toggle-setting',
  ]);

  const replacing = await evolved(['change-csv-value', 'change-json-value'].map(plain).map(mastered));
  expect(replacing.verdicts).toMatchObject([{ result: 'proven' }]);

  const unsolved = { ...plain('rename-file'), solutions: [{ steps: [key('Escape')] }] };
  expect((await evolved([plain('delete-file'), unsolved].map(mastered))).verdicts).toMatchObject([
    {
      result: 'rejected',
      findings: expect.arrayContaining([expect.objectContaining({ kind: 'solution-fails' })]),
    },
  ]);
});
