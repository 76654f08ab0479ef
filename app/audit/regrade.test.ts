import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import type { Episode } from '../model/episode.ts';
import { type Evidence, evidenceKey } from '../model/evidence.ts';
import type { Task } from '../model/task.ts';
import { storeEvidence } from '../store/evidence.ts';
import { runCli } from '../testing/cli.ts';
import { episodeRecord, proofRecord, taskRecord, temporaryWorkspace } from '../testing/records.ts';
import { HOME_SOURCE, VerifierBuilder } from '../verify/build.ts';
import { gradeEpisode } from '../verify/episode.ts';
import { whatWouldFlip } from './regrade-flips.ts';
import { regrade, type RegradeOptions } from './regrade.ts';
import { Review } from './review.ts';

const NOTE = '/home/user/note.txt';

const wanting = (text: string, path = NOTE) =>
  new VerifierBuilder()
    .check('The note', path, { kind: 'text-equals', text })
    .build({ mayChange: ['note.txt'] });

const holding = (text: string): Evidence => ({
  [`file:${NOTE}`]: { kind: 'file', base64: btoa(text) },
  [evidenceKey(HOME_SOURCE)]: { kind: 'folder', entries: [] },
});

/** A task whose first verifier wants a misspelling, with an episode for each spelling. */
function scene(first: Partial<Task> = {}) {
  const workspace = temporaryWorkspace();
  const task = taskRecord({ verifier: wanting('paers'), ...first });
  workspace.tasks.add(task);
  workspace.tasks.addProof(proofRecord());
  const warnings: string[] = [];

  function play(id: string, text: string, changes: Partial<Episode> = {}) {
    const { steps, end, ending } = episodeRecord(changes);
    const evidence = { start: holding(''), end: holding(text) };
    const frame = (state: Evidence) => ({ ...end!, evidence: storeEvidence(workspace.blobs, state) });
    workspace.episodes.add(
      episodeRecord({
        id,
        steps: [{ ...steps[0]!, before: frame(evidence.start) }],
        end: frame(evidence.end),
        outcome: gradeEpisode(task, evidence, ending),
        ...changes,
      }),
    );
  }
  function edit(changes: Partial<Task> = {}, verdict: 'proven' | 'rejected' | null = 'proven') {
    const { version } = workspace.tasks.adopt({ ...task, verifier: wanting('pears'), ...changes });
    if (verdict) workspace.tasks.addProof(proofRecord({ taskVersion: version, verdict }));
  }
  play('right', 'pears');
  play('misspelt', 'paers');
  const job = {
    signal: new AbortController().signal,
    progress() {},
    warn: (text: string) => void warnings.push(text),
  };
  return {
    workspace,
    task,
    warnings,
    play,
    edit,
    run: (options?: RegradeOptions) => regrade(workspace, job, options),
    statuses: () => Object.fromEntries(workspace.episodes.list().items.map(({ id, status }) => [id, status])),
  };
}

const UNCHANGED = { right: 'fail', misspelt: 'pass' };
const REPAIRED = { right: 'pass', misspelt: 'fail' };

test('a repair flips outcomes for every reader, keeps the old ones, and changes nothing a second time', async () => {
  const { workspace, play, edit, run, statuses } = scene();
  play('plums', 'plums');
  edit();
  const result = await run();
  expect(result).toMatchObject({ episodes: 3, changed: 2, skipped: [] });
  expect(result.flips[1]).toMatchObject({
    episode: 'misspelt',
    old: { version: 1, outcome: 'pass', score: 1 },
    new: { version: 2, outcome: 'fail', score: 0, reason: expect.stringMatching(/line 1/i) },
  });
  expect(statuses()).toEqual({ ...REPAIRED, plums: 'fail' });
  expect(workspace.episodes.list().items.map(({ taskVersion, score }) => [taskVersion, score])).toEqual([
    [2, 0],
    [2, 0],
    [2, 1],
  ]);
  expect(workspace.episodes.get('right')).toMatchObject({ taskVersion: 2, outcome: { status: 'pass' } });

  expect(await run()).toEqual({ episodes: 3, changed: 0, flips: [], skipped: [] });
  expect(workspace.episodes.gradings('right').map(({ outcome }) => outcome.status)).toEqual(['fail', 'pass']);
  expect(await run({ task: 'orchard', version: 1 })).toMatchObject({ changed: 2 });
  expect(workspace.episodes.gradings('right').map(({ taskVersion }) => taskVersion)).toEqual([1, 2, 1]);
});

test('a dry run and a preview of an unsaved edit list the same flips, and store nothing', async () => {
  const { workspace, task, edit, run, statuses } = scene();
  const preview = await whatWouldFlip(workspace, { ...task, version: 2, verifier: wanting('pears') });
  edit();
  expect(preview.changed).toBe(2);
  expect(await run({ dryRun: true })).toEqual(preview);
  expect(statuses()).toEqual(UNCHANGED);
});

test('a regraded episode stays blind, and keeps its labels', async () => {
  const { workspace, edit, run } = scene();
  const [north, south] = ['north', 'south'].map((name) => new Review(workspace, { name, kind: 'model' }));
  north!.label({ episode: 'right', verdict: 'pass' });
  edit();
  expect((await run()).flips[0]!.labels).toEqual([
    { reviewer: { name: 'north', kind: 'model' }, verdict: 'pass' },
  ]);
  expect(north!.episode('right')).toMatchObject({
    outcome: { status: 'pass' },
    labels: [{}],
    gradings: [{}, {}],
  });
  expect(south!.episode('right')).toMatchObject({ blind: true, outcome: null, gradings: [] });
});

test("a replay's verdict counts as that of the episode which it repeats", () => {
  const { workspace, play } = scene();
  play('again', 'pears', { purpose: 'replay', group: 'right' });
  const review = new Review(workspace, { name: 'north', kind: 'model' });
  review.reveal('again');
  expect(['right', 'misspelt'].map((id) => review.episode(id).blind)).toEqual([false, true]);
});

const cyclic = {
  nodes: [{ type: 'combine' as const, id: 'a', op: 'all' as const, inputs: ['a'] }],
  root: 'a',
};
const elsewhere = wanting('pears', '/home/user/other.txt');

test.each<[string, Partial<Task>, object]>([
  [
    'another instruction',
    { instruction: 'Write plums.' },
    { why: 'other-task', detail: expect.stringContaining('instruction') },
  ],
  ['another setup', { setup: [] }, { why: 'other-task', detail: expect.stringContaining('setup') }],
  ['a malformed verifier', { verifier: cyclic }, { why: 'verifier-error' }],
  [
    'a malformed verifier that also lacks evidence',
    { verifier: { ...elsewhere, root: 'nothing' } },
    { why: 'verifier-error' },
  ],
  [
    'other evidence',
    { verifier: elsewhere },
    { why: 'needs-evidence', missing: ['file:/home/user/other.txt'] },
  ],
  [
    'other steps before grading',
    { beforeGrading: [{ do: 'run', argv: ['sync'] }] },
    { why: 'needs-evidence' },
  ],
])('a version with %s changes nothing, and says why', async (_, changes, obstacle) => {
  const { edit, run, statuses } = scene();
  edit(changes);
  expect(await run({ unproven: true })).toMatchObject({
    episodes: 0,
    skipped: [{ task: 'orchard', episodes: ['right', 'misspelt'], ...obstacle }],
  });
  expect(statuses()).toEqual(UNCHANGED);
});

test('evidence that is collected and never read is not needed, and neither is a desktop', async () => {
  const { edit, run } = scene();
  const { nodes, root } = wanting('pears');
  edit({
    verifier: {
      root,
      nodes: [...nodes, { type: 'collect', id: 'spare', source: { kind: 'file', path: '/tmp/a' } }],
    },
  });
  expect(await run({ desktops: () => Promise.reject(new Error('No desktop.')) })).toMatchObject({
    changed: 2,
  });
});

test.each([
  [null, 'has not been proven'],
  ['rejected', 'was rejected'],
] as const)('a version whose verdict is %s replaces a proven one only on request', async (verdict, words) => {
  const { edit, run, statuses, warnings } = scene();
  edit({}, verdict);
  expect((await run()).skipped).toMatchObject([{ why: 'unproven', detail: expect.stringContaining(words) }]);
  expect(statuses()).toEqual(UNCHANGED);
  await run({ unproven: true });
  expect(statuses()).toEqual(REPAIRED);
  expect(warnings[0]).toContain(words);
});

test("a proof's trials, and episodes that broke off or met another step limit, keep their outcomes", async () => {
  const { play, edit, run, statuses } = scene();
  play('trial', 'paers', { purpose: 'proof' });
  play('slow', 'paers', { ending: 'out-of-steps' });
  const outcome = { status: 'invalid', cause: 'desktop-lost', detail: 'Gone.' } as const;
  play('lost', 'pears', { end: undefined, ending: 'broke-off', outcome });
  edit({ maxSteps: 9 });
  expect((await run()).skipped.map(({ why, episodes }) => [why, episodes])).toEqual([
    ['other-task', ['slow']],
    ['broke-off', ['lost']],
  ]);
  expect(statuses()).toEqual({ ...REPAIRED, trial: 'pass', slow: 'pass', lost: 'invalid' });
});

test('episodes that a broken verifier left invalid get their outcomes', async () => {
  const { edit, run, statuses } = scene({ verifier: { ...wanting('pears'), root: 'nothing' } });
  edit();
  expect((await run()).flips.map(({ old }) => old.outcome)).toEqual(['invalid', 'invalid']);
  expect(statuses()).toEqual(REPAIRED);
});

test('giving up fails under any verifier, until the task is declared infeasible', async () => {
  const { play, edit, run, statuses } = scene();
  play('quitter', 'pears', { ending: 'gave-up' });
  edit();
  await run();
  expect(statuses()).toMatchObject({ right: 'pass', quitter: 'fail' });
  edit({ infeasible: 'There are no pears.' });
  expect((await run()).flips[0]!.new.reason).toContain('did not give up');
  expect(statuses()).toMatchObject({ right: 'fail', quitter: 'pass' });
});

test.each([
  ['lost', 'DELETE FROM packed_blobs'],
  ['cut short', 'UPDATE packed_blobs SET brotli = substr(brotli, 1, 9)'],
])('a blob that is %s costs only its own episode', async (_, damage) => {
  const { workspace, edit, run, statuses } = scene();
  const hash = workspace.episodes.get('right').end!.evidence[`file:${NOTE}`]!;
  const db = new Database(join(workspace.dir, 'proofdesk.sqlite'));
  db.prepare(`${damage} WHERE hash = unhex(?)`).run(hash);
  db.close();
  edit();
  expect((await run()).skipped).toMatchObject([
    { why: 'evidence-lost', detail: expect.stringContaining(hash) },
  ]);
  expect(statuses()).toEqual({ right: 'fail', misspelt: 'fail' });
});

test('the command exits with 1 while a repair is held back, and with 0 once it is applied', async () => {
  const { workspace, edit } = scene();
  edit({}, null);
  expect(await runCli(workspace.dir, 'regrade')).toMatchObject({
    status: 1,
    json: { episodes: 0, changed: 0 },
  });
  expect(await runCli(workspace.dir, 'regrade', '--task', 'orchard', '--unproven')).toMatchObject({
    status: 0,
    json: { episodes: 2, changed: 2 },
  });
}, 30_000);
