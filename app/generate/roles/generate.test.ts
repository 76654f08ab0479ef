import { join } from 'node:path';
import Dockerode from 'dockerode';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DesktopPool } from '../../desktop/pool.ts';
import type { Services } from '../../rollout/services.ts';
import { Workspace } from '../../store/workspace.ts';
import type { Dialect } from '../../testing/model-server.ts';
import { proofRecord, taskRecord } from '../../testing/records.ts';
import { errand, judgement, startCast } from '../../testing/roles.ts';
import { scratchFolder } from '../../testing/setup.ts';
import { compileSetup, compileSubmission, submissionSchema } from '../authoring/index.ts';
import { withDocument } from './brief.ts';
import type { Work } from './dossier.ts';

/** These candidates end before the checker, so the pool needs no container engine. */
function openServices(): Services {
  const dir = scratchFolder();
  const workspace = Workspace.open(dir);
  onTestFinished(() => workspace.close());
  const docker = new Dockerode({ socketPath: join(dir, 'none.sock') });
  return { workspace, pool: new DesktopPool({ docker, image: 'none', size: 4 }) };
}

const { task, solution, verifier } = errand();
const vague = () => judgement('Which list?');
const varied = (_: unknown, turn: number) => ({ json: { task: errand(`item ${turn}`).task, solution } });

describe.each<Dialect>(['openai', 'anthropic'])('over the %s wire format', (dialect) => {
  test('what the judger rejects is repaired a bounded number of times, and never stored', async () => {
    const services = openServices();
    const cast = await startCast(
      {
        judger: vague,
        fixer: (_, turn) => ({
          json: {
            diagnosis: 'ctrl+End is fine',
            rewriteVerifier: false,
            task: errand(`rye ${turn}`).task,
            solution: null,
          },
        }),
      },
      dialect,
    );
    const result = await cast.generate(services, { chat: { prices: [{ input: 1, output: 5 }] } });

    expect(result).toMatchObject({
      accepted: [],
      rejected: [
        { stage: 'judger', family: 'add-errand', findings: [{ kind: 'ambiguous', detail: 'Which list?' }] },
      ],
      shortfall: { cause: 'out-of-candidates' },
    });
    expect(result.funnel.stages.find(({ stage }) => stage === 'judger')).toMatchObject({
      reached: 1,
      sentBack: 2,
      rejected: 1,
      reasons: { ambiguous: 3 },
    });
    expect(result.funnel.roles.map(({ role, model, calls }) => [role, model, calls])).toEqual([
      ['proposer', `${dialect}:proposer`, 1],
      ['verifier', `${dialect}:verifier`, 3],
      ['judger', `${dialect}:judger`, 3],
      ['fixer', `${dialect}:fixer`, 2],
    ]);
    expect(result.funnel.usage).toMatchObject({
      inputTokens: 900,
      outputTokens: 180,
      cost: expect.closeTo(0.0018, 9),
    });
    expect(services.workspace.tasks.counts().total).toBe(0);
    expect(cast.sentTo('verifier')[1]?.messages[0]).toMatch(/rye 0[\s\S]*Which list\?/);
    const read = (role: string) =>
      cast
        .sentTo(role)
        .flatMap(({ messages }) => messages)
        .join();
    expect(read('fixer')).toContain('ctrl+End');
    expect(read('verifier') + read('judger')).not.toContain('ctrl+End');
  });

  test('malformed output ends in recorded rejections', async () => {
    const services = openServices();
    const cast = await startCast({ proposer: () => ({ text: 'I would love to help!' }) }, dialect);
    const { rejected, shortfall } = await cast.generate(services, { count: 2, maxCandidates: 5 });

    expect(rejected).toMatchObject(
      Array.from({ length: 5 }, () => ({ stage: 'proposer', findings: [{ kind: 'malformed-reply' }] })),
    );
    expect(shortfall?.cause).toBe('out-of-candidates');
    expect(services.workspace.candidates.transcript(rejected[0]?.candidate ?? '')).toMatchObject(
      Array.from({ length: 3 }, () => ({
        role: 'proposer',
        reply: 'I would love to help!',
        error: expect.stringContaining('not JSON'),
      })),
    );
  });

  test('a 429 is waited out, and costs the candidate nothing', async () => {
    const limited = { status: 429, message: 'Slow down.', headers: { 'retry-after': '0.1' } };
    const cast = await startCast(
      { verifier: (_, turn) => (turn < 2 ? limited : { json: verifier }), judger: vague },
      dialect,
    );
    const { rejected, funnel } = await cast.generate(openServices());

    expect(rejected).toMatchObject([{ stage: 'judger' }]);
    expect(funnel.roles[1]).toMatchObject({ role: 'verifier', calls: 3, inputTokens: 100 });
  });

  test("a time-out is not the task's fault, and a resume goes on with the same draft", async () => {
    const services = openServices();
    let isDown = true;
    const cast = await startCast({ judger: () => (isDown ? 'silence' : vague()) }, dialect);
    await expect(cast.generate(services, { chat: { timeoutSeconds: 0.25 } })).rejects.toThrow(
      /no answer in 0.25 s[\s\S]*jobs resume job/,
    );
    expect(services.workspace.candidates.all()).toMatchObject([
      { status: 'stopped', stage: 'judger', stop: { cause: 'model-unavailable' }, rejections: [] },
    ]);

    isDown = false;
    expect((await cast.generate(services)).funnel).toMatchObject({ candidates: 1, rejected: 1, stopped: 0 });
    expect(['proposer', 'verifier'].map((role) => cast.sentTo(role).length)).toEqual([1, 1]);
  });

  test('the cap stops all workers, and still holds after a resume', async () => {
    const services = openServices();
    const tokens: [number, number] = [3000, 100];
    const cast = await startCast({ proposer: () => ({ text: 'No.', tokens }) }, dialect);
    const options = { count: 4, maxCandidates: 100, chat: { maxTokens: 50_000, maxOutputTokens: 100 } };
    const { shortfall, funnel } = await cast.generate(services, options);

    expect(shortfall).toMatchObject({
      cause: 'cap-reached',
      detail: expect.stringContaining('50000 tokens'),
    });
    expect(funnel.stages[0]?.reasons['cap-reached']).toBeGreaterThan(0);
    const calls = cast.requests.length;
    expect(calls * 3100).toBeGreaterThan(40_000);
    expect(calls * 3100).toBeLessThanOrEqual(50_000);
    expect((await cast.generate(services, options)).shortfall?.cause).toBe('cap-reached');
    expect(cast.requests).toHaveLength(calls);
  });
});

test('the rules refuse a bad scene before a verifier is paid for, and a bad verifier before the judger', async () => {
  const lost = { ...task, setup: { ...task.setup, open: 'nowhere.txt' } };
  const cast = await startCast({
    proposer: () => ({ json: { task: lost, solution } }),
    fixer: () => ({ json: { diagnosis: '', rewriteVerifier: false, task } }),
    verifier: () => ({ json: { ...verifier, mayChange: ['~/**'] } }),
  });
  const services = openServices();
  await cast.generate(services);
  expect(cast.requests.map(({ model }) => model)).toEqual(['proposer', 'fixer', 'verifier', 'fixer']);
  expect(services.workspace.candidates.all()[0]?.rejections).toMatchObject([
    { stage: 'rules', findings: [{ detail: expect.stringContaining('setup.open') }] },
    { stage: 'rules', findings: [{ detail: expect.stringContaining('verifier.mayChange[0]') }] },
  ]);
});

test('a task that is stored, or that another worker has in hand, is a duplicate', async () => {
  const services = openServices();
  const kinds = async (count: number) => {
    const cast = await startCast({ judger: vague });
    const { rejected } = await cast.generate(services, {
      job: `job-${count}`,
      count,
      maxCandidates: count,
      fixRounds: 0,
    });
    return { cast, found: rejected.map(({ findings }) => findings[0]?.kind ?? '').sort() };
  };
  expect((await kinds(2)).found).toEqual(['ambiguous', 'duplicate']);

  const submission = submissionSchema.parse({ ...task, verifier, solutions: [solution] });
  services.workspace.tasks.add(compileSubmission(submission, { origin: 'mcp', author: 'another' }));
  const { cast, found } = await kinds(1);
  expect(found).toEqual(['duplicate']);
  expect(cast.sentTo('proposer')[0]?.messages[0]).toContain(`add-errand: ${task.instruction}`);
});

test('a task that nearly repeats a proven one is refused before its verifier is paid for', async () => {
  const services = openServices();
  const { tasks } = services.workspace;
  tasks.add(taskRecord({ instruction: `Please: ${task.instruction.toLowerCase()}` }));
  tasks.addProof(proofRecord({ image: services.pool.image }));
  const cast = await startCast();
  const { rejected } = await cast.generate(services, { fixRounds: 0 });
  expect(rejected).toMatchObject([{ stage: 'rules', findings: [{ kind: 'near-duplicate' }] }]);
  expect(cast.sentTo('verifier')).toEqual([]);
});

test('a repair cannot get a second verdict on the same task, or declare it infeasible', async () => {
  const repairs = [
    { solution: { steps: [{ do: 'key', keys: 'F1' }] } },
    { task: { ...task, infeasible: 'Hard.' } },
  ];
  const cast = await startCast({
    judger: (_, turn) => (turn === 0 ? vague() : judgement()),
    fixer: (_, turn) => ({ json: { diagnosis: '', rewriteVerifier: false, ...repairs[Math.min(turn, 1)] } }),
  });
  const { rejected } = await cast.generate(openServices());
  expect(cast.sentTo('judger')).toHaveLength(1);
  expect(rejected).toMatchObject([
    { stage: 'fixer', findings: [{ detail: expect.stringContaining('cannot declare a task infeasible') }] },
  ]);
});

test('with no bound given, a model that never succeeds is stopped early', async () => {
  const cast = await startCast({ proposer: varied, judger: vague });
  const options = { count: 1000, maxCandidates: undefined, fixRounds: 0, workers: 1 };
  expect((await cast.generate(openServices(), options)).funnel).toMatchObject({
    candidates: 40,
    rejected: 40,
  });
});

test('a draft that the server always refuses does not block its job for ever', async () => {
  const services = openServices();
  const cast = await startCast({
    proposer: varied,
    judger: ({ messages }) =>
      messages.join().includes('item 0') ? { status: 400, message: 'Filtered.' } : vague(),
  });
  const attempt = () => cast.generate(services, { maxCandidates: 2 });
  for (let times = 0; times < 3; times++) await expect(attempt()).rejects.toThrow('Filtered.');
  expect((await attempt()).funnel).toMatchObject({ candidates: 2, stopped: 1, rejected: 1 });
});

test('a cancel, or a killed engine, leaves a candidate that the job takes up again', async () => {
  const services = openServices();
  const { candidates } = services.workspace;
  const cancel = new AbortController();
  const cast = await startCast({
    judger(_, turn) {
      cancel.abort(new Error('cancelled'));
      return turn === 0 ? 'silence' : vague();
    },
  });
  await expect(cast.generate(services, { signal: cancel.signal })).rejects.toThrow('cancelled');
  expect(candidates.all()).toMatchObject([{ status: 'stopped', stop: { cause: 'interrupted' } }]);

  for (const candidate of candidates.all()) candidates.save({ ...candidate, status: 'running', stop: null });
  expect((await cast.generate(services)).funnel).toMatchObject({ candidates: 1, rejected: 1 });
});

test("the start of a user's document goes into the setup, whatever the model wrote there", async () => {
  const text = Array.from({ length: 5000 }, (_, line) => `line ${line}\n`).join('');
  const documents = [{ name: 'deep/list.txt', bytes: Buffer.from(text), kind: 'text', text } as const];
  const services = openServices();
  const cast = await startCast({ judger: vague });
  const { rejected } = await cast.generate(services, { documents, apps: ['editor', 'calc'] });

  expect(cast.sentTo('proposer')[0]?.messages[0]).toContain('Make the task about Documents/list.txt');
  expect(cast.sentTo('verifier')[0]?.messages[0]).toContain(String.raw`"text":"line 0\nline 1\n`);
  const { brief } = services.workspace.candidates.work(rejected[0]?.candidate ?? '') as Work;
  const [written] = compileSetup(withDocument(task.setup, brief));
  const placed = written?.do === 'write' ? atob(written.base64) : '';
  expect(placed).toMatch(/^line 0\n[\s\S]{2000,4000}\n$/);
});
