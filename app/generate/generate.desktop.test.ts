import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import type { JobContext, Progress } from '../model/job.ts';
import type { Task } from '../model/task.ts';
import { filesFamilies } from '../packs/files/index.ts';
import { packs } from '../packs/index.ts';
import { awkwardDocuments, cleanDesktop } from '../testing/documents.ts';
import { openTestServices } from '../testing/services.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { draftTask } from './draft.ts';
import { generate } from './generate.ts';
import { prove } from './prove.ts';

const { signal } = new AbortController();
const job: JobContext = { signal, progress() {}, warn() {} };

let services: Awaited<ReturnType<typeof openTestServices>>;
beforeAll(async () => {
  services = await openTestServices();
});
afterAll(() => services[Symbol.asyncDispose]());

describe('generate', () => {
  test('proves a task of every family, on awkward documents', async () => {
    const names = packs.flatMap((pack) => pack.families.map(({ name }) => name));
    const reports: Progress[] = [];
    const result = await generate(
      services,
      { ...job, progress: (progress) => reports.push(progress) },
      { count: names.length, seed: 'every', documents: awkwardDocuments },
    );

    expect(result.rejected).toEqual([]);
    const tasks = services.workspace.tasks.proven(services.pool.image);
    expect(tasks.map(({ id }) => id).toSorted()).toEqual(result.accepted.toSorted());
    expect(tasks.map(({ family }) => family).toSorted()).toEqual(names.toSorted());
    const proofs = tasks.map(({ id }) => services.workspace.tasks.proof(id)!);
    expect(proofs.flatMap(({ findings }) => findings)).toEqual([]);
    const twice = proofs.filter(
      ({ trials }) => trials.filter(({ kind }) => kind === 'solution').length === 2,
    );
    expect(2 * twice.length).toBeGreaterThanOrEqual(names.length);
    expect(new Set(result.sources)).toEqual(new Set(tasks.flatMap(({ lineage }) => lineage.sources)));
    expect(reports.at(-1)).toMatchObject({ done: names.length, total: names.length });
  }, 300_000);

  test('a seed gives the same tasks in a new workspace, and further tasks in the same one', async () => {
    const options = { count: 2, seed: 'again', families: ['overwrite-text'] };
    await using other = await openTestServices({ size: 1 });
    const [first, same] = await Promise.all([
      generate(services, job, options),
      generate(other, job, options),
    ]);
    const further = await generate(services, job, options);
    expect(same.accepted).toEqual(first.accepted);
    expect(new Set([...first.accepted, ...further.accepted]).size).toBe(4);
  });

  test('gives up with the cause when nothing proves', async () => {
    const family = filesFamilies[0]!;
    const honest = family.draft.bind(family);
    using _ = vi
      .spyOn(family, 'draft')
      .mockImplementation((context) => ({ ...honest(context), solution: [] }));
    await expect(
      generate(services, job, { count: 1, seed: 'none', families: [family.name] }),
    ).rejects.toThrow(/3 tasks in a row could not be proven.*solution-fails/);
  });
});

describe('prove', () => {
  const deletion = filesFamilies.find(({ name }) => name === 'delete-file')!;
  const sound = draftTask(deletion, 'prove', { variety: 'basic', documents: [], desktop: cleanDesktop });
  const [target, twin] = sound.setup.flatMap((step) => (step.do === 'write' ? [step.path] : []));
  const mayChange = [target!.replace('/home/user/', '')];
  const twinStays = () => new VerifierBuilder().entry('The twin is there', twin!, 'file');
  const [, ...keys] = sound.solutions[0]!.steps;
  const deleting = (name: string) => [
    { do: 'click' as const, target: { role: 'table cell', name } },
    ...keys,
  ];

  test.concurrent.each<[string, string, Partial<Task>]>([
    ['a verifier that asks for nothing', 'passes-untouched', { verifier: twinStays().build({ mayChange }) }],
    ['a solution whose target is missing', 'solution-fails', { solutions: [{ steps: deleting('nothing') }] }],
    [
      'a solution that does damage too',
      'solution-fails',
      { solutions: [{ steps: [...sound.solutions[0]!.steps, ...deleting(twin!.split('/').at(-1)!)] }] },
    ],
    ['a setup that fails', 'setup-failed', { setup: [{ do: 'run', argv: ['false'] }] }],
    ['a verifier without its root', 'verifier-error', { verifier: { ...sound.verifier, root: 'nowhere' } }],
    ['a task without a solution', 'unattacked', { solutions: [] }],
  ])('rejects %s as %s', async (name, kind, change) => {
    const task = { ...sound, ...change, id: name.replaceAll(' ', '-') };
    const proof = await prove(services, task, signal);
    expect(proof.verdict).toBe('rejected');
    expect(proof.findings[0]?.kind).toBe(kind);
    expect(services.workspace.tasks.proof(task.id)).toEqual(proof);
  });

  test('a verifier that is half met at the start gives no credit for it', async () => {
    const verifier = twinStays().entry('It is gone', target!, 'absent').build({ mayChange });
    const { verdict, trials } = await prove(services, { ...sound, verifier, id: 'half-met' }, signal);
    expect(verdict).toBe('proven');
    expect(services.workspace.episodes.get(trials[0]!.episode).outcome).toMatchObject({ score: 0 });
  });

  test('tries again when a desktop is killed', async () => {
    const proving = prove(services, sound, signal);
    const { id } = await vi.waitUntil(() => services.pool.live()[0], { timeout: 30_000, interval: 10 });
    await services.pool.kill(id);
    expect(await proving).toMatchObject({ verdict: 'proven', findings: [] });
  });
});
