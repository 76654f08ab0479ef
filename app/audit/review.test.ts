import { expect, test } from 'vitest';
import type { Episode } from '../model/episode.ts';
import { episodeRecord, temporaryWorkspace } from '../testing/records.ts';
import { Review } from './review.ts';

const episode = 'episode-1';

function reviewers(changes: Partial<Episode> = {}) {
  const workspace = temporaryWorkspace();
  workspace.episodes.add(episodeRecord(changes));
  return {
    north: new Review(workspace, { name: 'north', kind: 'person' }),
    south: new Review(workspace, { name: 'south', kind: 'person' }),
    model: new Review(workspace, { name: 'north', kind: 'model' }),
  };
}

test("nothing that is sent depends on the verdict or on others' labels", () => {
  const passed = reviewers();
  const failed = reviewers({ outcome: { status: 'fail', score: 0, checks: [] } });
  failed.south.label({ episode, verdict: 'fail' });
  expect(passed.north.episode(episode)).toEqual(failed.north.episode(episode));
  expect(passed.north.list({})).toEqual(failed.north.list({}));
  expect(passed.north.episode(episode)).toMatchObject({ blind: true, outcome: null, policy: 'checkpoint-1' });
});

test('a scripted policy is not named until the verdict is known', () => {
  const { north } = reviewers({ policy: 'reference' });
  expect(JSON.stringify([north.episode(episode), north.list({})])).not.toMatch(/reference|Finished/);
  expect(north.reveal(episode)).toMatchObject({ policy: 'reference', steps: [{ note: 'Finished.' }] });
});

test('a first label is blind and opens the episode to its reviewer alone', () => {
  const { north, south, model } = reviewers();
  expect(north.label({ episode, verdict: 'fail', note: 'Wrong place.' })).toMatchObject({
    outcome: { status: 'pass' },
    labels: [
      {
        reviewer: { name: 'north', kind: 'person' },
        verdict: 'fail',
        sawVerdict: false,
        note: 'Wrong place.',
      },
    ],
  });
  expect(north.list({}).items).toMatchObject([{ status: 'pass', label: 'fail' }]);
  expect([south.episode(episode).blind, model.episode(episode).blind]).toEqual([true, true]);
});

test('a change of mind is a second label, which is not blind', () => {
  const { north } = reviewers();
  north.label({ episode, verdict: 'fail' });
  expect(north.label({ episode, verdict: 'pass' }).labels).toMatchObject([
    { verdict: 'fail', sawVerdict: false },
    { verdict: 'pass', sawVerdict: true },
  ]);
  expect(north.list({}).items).toMatchObject([{ label: 'pass' }]);
});

test("a reveal and a job's result each count as having seen the verdict", () => {
  const { north, south, model } = reviewers();
  north.reveal(episode);
  south.sentInResult([episode]);
  for (const review of [north, south, model]) review.label({ episode, verdict: 'pass' });
  expect(north.episode(episode).labels.map(({ sawVerdict }) => sawVerdict)).toEqual([true, true, false]);
});

test("a proof's trial is never judged blind", () => {
  const { north } = reviewers({ purpose: 'proof' });
  expect(north.label({ episode, verdict: 'pass' }).labels).toMatchObject([{ sawVerdict: true }]);
});

test('an invalid episode shows its cause', () => {
  const outcome = { status: 'invalid', cause: 'desktop-lost', detail: 'The screen died.' } as const;
  expect(reviewers({ outcome }).north.episode(episode).outcome).toEqual(outcome);
});
